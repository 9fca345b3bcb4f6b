ALTER TABLE `attempts` ADD `evasions` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `attempts` ADD `flaky` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `attempts` ADD `red_at_base` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `attempts` ADD `frozen_changes` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `allow_check_changes` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `debug` integer DEFAULT false NOT NULL;--> statement-breakpoint
UPDATE `events`
SET `event` = json_insert(`event`, '$.attempt.evasions', json('[]'), '$.attempt.flaky', json('[]'), '$.attempt.redAtBase', json('[]'), '$.attempt.frozenChanges', json('[]'))
WHERE `event` ->> 'type' = 'attempt';
