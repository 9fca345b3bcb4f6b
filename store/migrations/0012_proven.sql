ALTER TABLE `attempts` ADD `proven` integer;--> statement-breakpoint
UPDATE `events` SET `event` = json_insert(`event`, '$.attempt.proven', NULL) WHERE `event` ->> 'type' = 'attempt';--> statement-breakpoint
UPDATE `scored_commits` SET `score` = json_insert(`score`, '$.proven', NULL);
