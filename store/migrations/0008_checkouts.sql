CREATE TABLE `checkouts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`path` text NOT NULL,
	`stamp` text,
	`configured_at` integer,
	`ties` text,
	`tip` text,
	`retired` integer DEFAULT false NOT NULL,
	`last_kept` integer,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `checkouts_by_path` ON `checkouts` (`path`);--> statement-breakpoint
CREATE INDEX `checkouts_by_repository` ON `checkouts` (`repository_id`);--> statement-breakpoint
CREATE TABLE `kept_commits` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`commit` text NOT NULL,
	`parent` text,
	`ref` text,
	`pack` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `kept_commits_by_repository` ON `kept_commits` (`repository_id`);--> statement-breakpoint
CREATE TABLE `kept_packs` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`pack` text NOT NULL,
	`part` blob NOT NULL
);
--> statement-breakpoint
CREATE INDEX `kept_packs_by_name` ON `kept_packs` (`pack`);--> statement-breakpoint
DROP INDEX `repositories_path_unique`;--> statement-breakpoint
ALTER TABLE `repositories` ADD `name` text;--> statement-breakpoint
CREATE UNIQUE INDEX `repositories_name_unique` ON `repositories` (`name`);--> statement-breakpoint
CREATE INDEX `repositories_by_path` ON `repositories` (`path`);--> statement-breakpoint
ALTER TABLE `runs` ADD `checkout_id` integer;--> statement-breakpoint
UPDATE `repositories` SET `name` = `path`;
