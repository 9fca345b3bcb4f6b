CREATE TABLE `signals` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`key` text NOT NULL,
	`kind` text NOT NULL,
	`run_id` text,
	`message_id` integer,
	`at` text NOT NULL,
	`remarks` text NOT NULL,
	`change` text,
	`stalls` integer DEFAULT 0 NOT NULL,
	`lesson_ids` text,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `signals_by_key` ON `signals` (`repository_id`,`key`);--> statement-breakpoint
CREATE INDEX `signals_by_run` ON `signals` (`run_id`);