CREATE TABLE `fleet_jobs` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`repository_id` integer NOT NULL,
	`priority` integer NOT NULL,
	`run_id` text,
	`asker` text,
	`claim` integer DEFAULT 0 NOT NULL,
	`worker_id` text,
	`token` text,
	`queue` text,
	`lock` text,
	`written` integer DEFAULT 0 NOT NULL,
	`is_orphan` integer DEFAULT false NOT NULL,
	`errand` text,
	`result` text,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `fleet_jobs_id_unique` ON `fleet_jobs` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `fleet_jobs_runId_unique` ON `fleet_jobs` (`run_id`);--> statement-breakpoint
CREATE TABLE `fleet_workers` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`token` text NOT NULL,
	`concurrency` integer NOT NULL,
	`repositories` text NOT NULL,
	`is_draining` integer DEFAULT false NOT NULL,
	`joined_at` text NOT NULL,
	`seen_at` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `saved_files` (
	`run_id` text NOT NULL,
	`candidate` integer NOT NULL,
	`tree` text NOT NULL,
	`pack` blob NOT NULL,
	PRIMARY KEY(`run_id`, `candidate`),
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `tokens` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`hash` text NOT NULL,
	`scopes` text NOT NULL,
	`created_at` text NOT NULL,
	`revoked_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_hash_unique` ON `tokens` (`hash`);--> statement-breakpoint
CREATE UNIQUE INDEX `live_tokens_by_name` ON `tokens` (`name`) WHERE revoked_at is null;--> statement-breakpoint
ALTER TABLE `lessons` ADD `created_by` text;--> statement-breakpoint
ALTER TABLE `signals` ADD `created_by` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `created_by` text;