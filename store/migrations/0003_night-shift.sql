CREATE TABLE `nights` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`slot` text,
	`jobs` text DEFAULT '[]' NOT NULL,
	`started_at` text NOT NULL,
	`finished_at` text,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `nights_by_slot` ON `nights` (`repository_id`,`slot`);--> statement-breakpoint
ALTER TABLE `attempts` ADD `candidate` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `lesson_uses` ADD `in_trial` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `lesson_uses` ADD `withheld` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `source` text DEFAULT 'run' NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `pinned` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `retired_because` text;--> statement-breakpoint
ALTER TABLE `lessons` ADD `proposed_at` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `candidates` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `candidate` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
UPDATE `events` SET `event` = json_insert(`event`, '$.attempt.candidate', 1) WHERE `event` ->> 'type' = 'attempt';
