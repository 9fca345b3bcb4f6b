ALTER TABLE `lessons` ADD `paths` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `citations` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `stale` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `guard` text;--> statement-breakpoint
ALTER TABLE `attempts` ADD `violations` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
UPDATE `events` SET `event` = json_insert(`event`, '$.attempt.violations', json('[]')) WHERE `event` ->> 'type' = 'attempt';--> statement-breakpoint
UPDATE `scored_commits` SET `score` = json_insert(`score`, '$.violations', json('[]'));--> statement-breakpoint
CREATE TABLE `indexed_commits` (
	`repository_id` integer NOT NULL,
	`hash` text NOT NULL,
	`facts` text NOT NULL,
	PRIMARY KEY(`repository_id`, `hash`),
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);--> statement-breakpoint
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
CREATE INDEX `signals_by_run` ON `signals` (`run_id`);--> statement-breakpoint
DELETE FROM `vectors` WHERE `space` GLOB 'diffs-*';
