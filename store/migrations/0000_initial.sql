CREATE TABLE `attempts` (
	`run_id` text NOT NULL,
	`number` integer NOT NULL,
	`round` integer NOT NULL,
	`commit` text NOT NULL,
	`parent` text NOT NULL,
	`summary` text NOT NULL,
	`accepted` integer DEFAULT false NOT NULL,
	`checks` text DEFAULT '{}' NOT NULL,
	`failed_checks` text DEFAULT '[]' NOT NULL,
	`lost_tests` text DEFAULT '[]' NOT NULL,
	`duplicates` text DEFAULT '[]' NOT NULL,
	`unmerged` text DEFAULT '[]' NOT NULL,
	`review` text,
	`created_at` text NOT NULL,
	PRIMARY KEY(`run_id`, `number`),
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `baselines` (
	`repository_id` integer NOT NULL,
	`key` text NOT NULL,
	`results` text NOT NULL,
	PRIMARY KEY(`repository_id`, `key`),
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `conversations` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`run_id` text NOT NULL,
	`name` text NOT NULL,
	`tools` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `conversations_by_run` ON `conversations` (`run_id`,`name`);--> statement-breakpoint
CREATE TABLE `events` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`run_id` text NOT NULL,
	`event` text NOT NULL,
	`at` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `events_by_run` ON `events` (`run_id`);--> statement-breakpoint
CREATE TABLE `inbox` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`run_id` text NOT NULL,
	`text` text NOT NULL,
	`read` integer DEFAULT false NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `inbox_by_run` ON `inbox` (`run_id`);--> statement-breakpoint
CREATE TABLE `indexed_blobs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`key` text NOT NULL,
	`exclusion` text,
	`has_errors` integer DEFAULT false NOT NULL,
	`function_count` integer NOT NULL,
	`chunk_count` integer NOT NULL,
	`imports` text NOT NULL,
	`chunks` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `indexed_blobs_by_key` ON `indexed_blobs` (`repository_id`,`key`);--> statement-breakpoint
CREATE TABLE `lesson_uses` (
	`lesson_id` text NOT NULL,
	`run_id` text NOT NULL,
	PRIMARY KEY(`lesson_id`, `run_id`),
	FOREIGN KEY (`lesson_id`) REFERENCES `lessons`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `lesson_uses_by_run` ON `lesson_uses` (`run_id`);--> statement-breakpoint
CREATE TABLE `lessons` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`run_id` text,
	`text` text NOT NULL,
	`status` text DEFAULT 'active' NOT NULL,
	`replaced_by` text,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `lessons_id_unique` ON `lessons` (`id`);--> statement-breakpoint
CREATE INDEX `lessons_by_repository` ON `lessons` (`repository_id`,`status`);--> statement-breakpoint
CREATE TABLE `messages` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`conversation_id` integer NOT NULL,
	`key` text,
	`body` text NOT NULL,
	FOREIGN KEY (`conversation_id`) REFERENCES `conversations`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `messages_by_conversation` ON `messages` (`conversation_id`,`key`);--> statement-breakpoint
CREATE TABLE `repositories` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`path` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `repositories_path_unique` ON `repositories` (`path`);--> statement-breakpoint
CREATE TABLE `rewards` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`run_id` text NOT NULL,
	`attempt` integer NOT NULL,
	`total` real NOT NULL,
	`tests_first_try` real NOT NULL,
	`no_duplication` real NOT NULL,
	`lint_clean` real NOT NULL,
	`penalty` real NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `rewards_by_attempt` ON `rewards` (`run_id`,`attempt`);--> statement-breakpoint
CREATE TABLE `runs` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`status` text NOT NULL,
	`reason` text,
	`prompt` text NOT NULL,
	`base` text NOT NULL,
	`target` text,
	`limits` text NOT NULL,
	`acceptance` text NOT NULL,
	`allow_lost_tests` integer DEFAULT false NOT NULL,
	`branch` text,
	`commit` text,
	`work` text,
	`outcome` text DEFAULT '{}' NOT NULL,
	`round` integer DEFAULT 1 NOT NULL,
	`owner` text,
	`cancel_requested` integer DEFAULT false NOT NULL,
	`wake` integer DEFAULT false NOT NULL,
	`idempotency_key` text,
	`fingerprint` text NOT NULL,
	`created_at` text NOT NULL,
	`updated_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `runs_id_unique` ON `runs` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `runs_idempotencyKey_unique` ON `runs` (`idempotency_key`);--> statement-breakpoint
CREATE INDEX `runs_by_status` ON `runs` (`status`);--> statement-breakpoint
CREATE INDEX `runs_by_repository` ON `runs` (`repository_id`);--> statement-breakpoint
CREATE TABLE `spans` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`run_id` text NOT NULL,
	`round` integer NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`agent` text,
	`started_at` text NOT NULL,
	`duration_ms` integer NOT NULL,
	`input_tokens` integer DEFAULT 0 NOT NULL,
	`cached_tokens` integer DEFAULT 0 NOT NULL,
	`output_tokens` integer DEFAULT 0 NOT NULL,
	`cost_usd` real,
	`error_class` text,
	`detail` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `spans_by_run` ON `spans` (`run_id`);--> statement-breakpoint
CREATE INDEX `spans_by_time` ON `spans` (`started_at`);--> statement-breakpoint
CREATE TABLE `vectors` (
	`repository_id` integer NOT NULL,
	`space` text NOT NULL,
	`key` text NOT NULL,
	`count` integer NOT NULL,
	`dimensions` integer NOT NULL,
	`data` blob NOT NULL,
	PRIMARY KEY(`repository_id`, `space`, `key`),
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
