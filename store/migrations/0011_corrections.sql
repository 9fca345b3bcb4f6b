ALTER TABLE `lessons` ADD `paths` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `citations` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `stale` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `lessons` ADD `guard` text;--> statement-breakpoint
ALTER TABLE `attempts` ADD `violations` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
UPDATE `events` SET `event` = json_insert(`event`, '$.attempt.violations', json('[]')) WHERE `event` ->> 'type' = 'attempt';--> statement-breakpoint
UPDATE `scored_commits` SET `score` = json_insert(`score`, '$.violations', json('[]'));
