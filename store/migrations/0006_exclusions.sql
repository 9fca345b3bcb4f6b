CREATE TABLE `exclusions` (
	`pair_id` text PRIMARY KEY NOT NULL,
	`repository_id` integer NOT NULL,
	`run_id` text NOT NULL,
	`source` text NOT NULL,
	`chosen` integer,
	`rejected` integer NOT NULL,
	`reason` text,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `exclusions_by_run` ON `exclusions` (`run_id`);