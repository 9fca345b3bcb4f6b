CREATE TABLE `deliveries` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`run_id` text,
	`kind` text NOT NULL,
	`errand` text NOT NULL,
	`key` text,
	`status` text DEFAULT 'pending' NOT NULL,
	`detail` text,
	`tries` integer DEFAULT 0 NOT NULL,
	`next_try_at` text NOT NULL,
	`limited` integer DEFAULT false NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `deliveries_id_unique` ON `deliveries` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `deliveries_by_key` ON `deliveries` (`repository_id`,`key`);--> statement-breakpoint
CREATE INDEX `deliveries_by_status` ON `deliveries` (`status`,`repository_id`);--> statement-breakpoint
CREATE INDEX `deliveries_by_run` ON `deliveries` (`run_id`);--> statement-breakpoint
CREATE TABLE `pull_requests` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`run_id` text NOT NULL,
	`number` integer NOT NULL,
	`url` text NOT NULL,
	`branch` text NOT NULL,
	`commit` text NOT NULL,
	`state` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `pull_requests_by_number` ON `pull_requests` (`repository_id`,`number`);--> statement-breakpoint
CREATE INDEX `pull_requests_by_run` ON `pull_requests` (`run_id`);--> statement-breakpoint
ALTER TABLE `inbox` ADD `idempotency_key` text;--> statement-breakpoint
CREATE UNIQUE INDEX `inbox_idempotencyKey_unique` ON `inbox` (`idempotency_key`);--> statement-breakpoint
ALTER TABLE `runs` ADD `destinations` text;