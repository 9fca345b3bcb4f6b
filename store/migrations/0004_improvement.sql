CREATE TABLE `evals` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`purpose` text NOT NULL,
	`suite` text NOT NULL,
	`source` text NOT NULL,
	`arm` text NOT NULL,
	`model` text NOT NULL,
	`profile` text NOT NULL,
	`repeats` integer NOT NULL,
	`max_cost_usd` real NOT NULL,
	`owner` text,
	`reason` text,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `evals_id_unique` ON `evals` (`id`);--> statement-breakpoint
CREATE INDEX `evals_by_repository` ON `evals` (`repository_id`);--> statement-breakpoint
CREATE TABLE `trial_sites` (
	`repository_id` integer PRIMARY KEY NOT NULL,
	`trial_id` integer NOT NULL,
	`cache_id` integer NOT NULL,
	`hidden` text NOT NULL,
	`solved_attempts` text,
	`pruned` integer DEFAULT false NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`trial_id`) REFERENCES `trials`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `trial_sites_by_trial` ON `trial_sites` (`trial_id`);--> statement-breakpoint
CREATE TABLE `trials` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`eval_id` text NOT NULL,
	`task_id` text NOT NULL,
	`split` text NOT NULL,
	`repeat` integer NOT NULL,
	`candidates` integer NOT NULL,
	`repository_id` integer,
	`result` text,
	FOREIGN KEY (`eval_id`) REFERENCES `evals`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `trials_by_eval` ON `trials` (`eval_id`);--> statement-breakpoint
CREATE TABLE `tried_tasks` (
	`eval_id` text NOT NULL,
	`task_id` text NOT NULL,
	`task` text NOT NULL,
	PRIMARY KEY(`eval_id`, `task_id`),
	FOREIGN KEY (`eval_id`) REFERENCES `evals`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `enrolments` (
	`run_id` text PRIMARY KEY NOT NULL,
	`experiment_id` text NOT NULL,
	`arm` text NOT NULL,
	`drawn` integer DEFAULT false NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`experiment_id`) REFERENCES `experiments`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `enrolments_by_experiment` ON `enrolments` (`experiment_id`);--> statement-breakpoint
CREATE TABLE `experiments` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`status` text NOT NULL,
	`model` text NOT NULL,
	`profiles` text NOT NULL,
	`winner` text,
	`reason` text,
	`created_at` text NOT NULL,
	`decided_at` text,
	`ended_at` text,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `experiments_id_unique` ON `experiments` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `experiments_live` ON `experiments` (`repository_id`) WHERE status <> 'ended';--> statement-breakpoint
CREATE TABLE `improvements` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`suite` text NOT NULL,
	`model` text NOT NULL,
	`profile` text NOT NULL,
	`task_ids` text NOT NULL,
	`repeats` text NOT NULL,
	`most_proposals` integer NOT NULL,
	`max_cost_usd` real NOT NULL,
	`cost_usd` real DEFAULT 0 NOT NULL,
	`evals` text DEFAULT '{}' NOT NULL,
	`finished` integer DEFAULT false NOT NULL,
	`outcome` text,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `improvements_id_unique` ON `improvements` (`id`);--> statement-breakpoint
CREATE TABLE `promotions` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`source` text NOT NULL,
	`source_id` text NOT NULL,
	`profile` text NOT NULL,
	`from_version` integer NOT NULL,
	`to_version` integer NOT NULL,
	`before` text,
	`after` text NOT NULL,
	`created` text,
	`evidence` text NOT NULL,
	`promoted_at` text NOT NULL,
	`rolled_back_at` text,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `promotions_id_unique` ON `promotions` (`id`);--> statement-breakpoint
CREATE TABLE `proposals` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`improvement_id` text NOT NULL,
	`profile` text NOT NULL,
	`why` text NOT NULL,
	`change` text NOT NULL,
	`setting` text NOT NULL,
	`status` text DEFAULT 'pending' NOT NULL,
	`training` text,
	`held_out` text,
	`held_out_use` integer,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`improvement_id`) REFERENCES `improvements`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `proposals_id_unique` ON `proposals` (`id`);--> statement-breakpoint
CREATE INDEX `proposals_by_improvement` ON `proposals` (`improvement_id`);--> statement-breakpoint
CREATE TABLE `run_facts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`run_seq` integer NOT NULL,
	`version` integer,
	`facts` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `run_facts_runSeq_unique` ON `run_facts` (`run_seq`);--> statement-breakpoint
CREATE TABLE `eval_tasks` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`suite` text NOT NULL,
	`id` text NOT NULL,
	`split` text NOT NULL,
	`removed` integer DEFAULT false NOT NULL,
	`run_id` text,
	`solution` text,
	`prompt` text NOT NULL,
	`rest` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `eval_tasks_by_id` ON `eval_tasks` (`repository_id`,`id`,`suite`);--> statement-breakpoint
CREATE INDEX `eval_tasks_by_split` ON `eval_tasks` (`split`);--> statement-breakpoint
CREATE TABLE `unproven_commits` (
	`repository_id` integer NOT NULL,
	`commit` text NOT NULL,
	`conditions` text NOT NULL,
	`reason` text NOT NULL,
	`detail` text NOT NULL,
	PRIMARY KEY(`repository_id`, `commit`),
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `alerts` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`kind` text NOT NULL,
	`tool` text,
	`model` text,
	`summary` text NOT NULL,
	`rise` text,
	`spans` text NOT NULL,
	`at` text NOT NULL,
	`announced` integer DEFAULT false NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `alerts_by_repository` ON `alerts` (`repository_id`,`announced`);--> statement-breakpoint
CREATE TABLE `error_baselines` (
	`repository_id` integer NOT NULL,
	`key` text NOT NULL,
	`baseline` text NOT NULL,
	PRIMARY KEY(`repository_id`, `key`),
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `ticket_spans` (
	`ticket_id` text NOT NULL,
	`span_id` integer NOT NULL,
	`run_id` text NOT NULL,
	`at` text NOT NULL,
	`text` text NOT NULL,
	PRIMARY KEY(`ticket_id`, `span_id`),
	FOREIGN KEY (`ticket_id`) REFERENCES `tickets`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `tickets` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`key` text NOT NULL,
	`kind` text NOT NULL,
	`tool` text,
	`model` text,
	`error_class` text,
	`title` text NOT NULL,
	`status` text NOT NULL,
	`reasons` text NOT NULL,
	`before` text NOT NULL,
	`since` text NOT NULL,
	`mark` integer NOT NULL,
	`diagnosis` text,
	`diagnosed` integer DEFAULT false NOT NULL,
	`eval_tasks` text DEFAULT '[]' NOT NULL,
	`request_id` text,
	`reopened` integer DEFAULT 0 NOT NULL,
	`opened_at` text NOT NULL,
	`closed_at` text,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tickets_id_unique` ON `tickets` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `tickets_by_key` ON `tickets` (`repository_id`,`key`);--> statement-breakpoint
CREATE TABLE `watches` (
	`repository_id` integer PRIMARY KEY NOT NULL,
	`span_id` integer DEFAULT 0 NOT NULL,
	`triaged_at` text,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
ALTER TABLE `repositories` ADD `origin_id` integer;--> statement-breakpoint
CREATE TRIGGER `run_facts_after_status` AFTER UPDATE OF `status`, `candidate` ON `runs`
BEGIN DELETE FROM `run_facts` WHERE `run_seq` = NEW.`seq`; END;
--> statement-breakpoint
CREATE TRIGGER `run_facts_after_outcome` AFTER UPDATE OF `outcome` ON `runs`
WHEN json_remove(OLD.`outcome`, '$.trail') IS NOT json_remove(NEW.`outcome`, '$.trail')
BEGIN DELETE FROM `run_facts` WHERE `run_seq` = NEW.`seq`; END;
--> statement-breakpoint
CREATE TRIGGER `run_facts_after_span` AFTER INSERT ON `spans`
BEGIN DELETE FROM `run_facts` WHERE `run_seq` = (SELECT `seq` FROM `runs` WHERE `id` = NEW.`run_id`); END;
--> statement-breakpoint
CREATE TRIGGER `run_facts_after_attempt` AFTER INSERT ON `attempts`
BEGIN DELETE FROM `run_facts` WHERE `run_seq` = (SELECT `seq` FROM `runs` WHERE `id` = NEW.`run_id`); END;
--> statement-breakpoint
CREATE TRIGGER `run_facts_after_verification` AFTER UPDATE ON `attempts`
BEGIN DELETE FROM `run_facts` WHERE `run_seq` = (SELECT `seq` FROM `runs` WHERE `id` = NEW.`run_id`); END;
--> statement-breakpoint
CREATE TRIGGER `run_facts_after_reward` AFTER INSERT ON `rewards`
BEGIN DELETE FROM `run_facts` WHERE `run_seq` = (SELECT `seq` FROM `runs` WHERE `id` = NEW.`run_id`); END;
