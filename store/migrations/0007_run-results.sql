ALTER TABLE `runs` ADD `result` text GENERATED ALWAYS AS (iif("commit" is null, status, 'succeeded')) VIRTUAL NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `answer` text;--> statement-breakpoint
CREATE INDEX `runs_by_prompt` ON `runs` (`repository_id`,`prompt`);--> statement-breakpoint
-- A batch that needed no change was stored as cancelled, with this one reason. Its Coder's words were kept with the batch.
UPDATE `runs` SET `answer` = (SELECT `reason` FROM `batches` WHERE `key` = `runs`.`idempotency_key`)
WHERE `idempotency_key` IN (SELECT `key` FROM `batches` WHERE `status` IN ('started', 'unchanged'))
  AND `commit` IS NULL;--> statement-breakpoint
UPDATE `runs` SET `status` = 'answered', `answer` = coalesce(`answer`, `reason`), `reason` = NULL
WHERE `status` = 'cancelled' AND `reason` = 'The Coder found that the files of this batch need no change.';--> statement-breakpoint
UPDATE `events` SET `event` = json_set(`event`, '$.status', 'answered', '$.reason', NULL)
WHERE `run_id` IN (SELECT `id` FROM `runs` WHERE `idempotency_key` IN (SELECT `key` FROM `batch_tries`))
  AND `event` ->> 'type' = 'status'
  AND `event` ->> 'reason' = 'The Coder found that the files of this batch need no change.';--> statement-breakpoint
-- A settled reward rested on the last delivery's reward, and now rests on the lowest.
UPDATE `runs` SET `outcome` = json_set(`outcome`, '$.settledReward',
  round((`outcome` ->> 'settledReward') - `raised`.`by` * coalesce(`outcome` ->> 'keepRate', 1), 6))
FROM (
  SELECT DISTINCT `attempts`.`run_id`,
    max(0, first_value(`total`) OVER `deliveries`) - max(0, min(`total`) OVER `deliveries`) AS `by`
  FROM `attempts`
  JOIN `rewards` ON `rewards`.`run_id` = `attempts`.`run_id` AND `attempt` = `number`
  JOIN `runs` AS `own` ON `own`.`id` = `attempts`.`run_id` AND `own`.`candidate` = `attempts`.`candidate`
  WHERE `accepted`
  WINDOW `deliveries` AS (
    PARTITION BY `attempts`.`run_id` ORDER BY `number` DESC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
) AS `raised`
WHERE `raised`.`run_id` = `runs`.`id` AND `raised`.`by` > 0 AND `outcome` ->> 'settledReward' > -1;
