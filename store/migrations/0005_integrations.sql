CREATE TABLE `batch_tries` (
	`key` text PRIMARY KEY NOT NULL,
	`migration_id` text NOT NULL,
	`number` integer NOT NULL,
	FOREIGN KEY (`migration_id`) REFERENCES `code_migrations`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `batch_tries_by_migration` ON `batch_tries` (`migration_id`);--> statement-breakpoint
CREATE TABLE `batches` (
	`migration_id` text NOT NULL,
	`number` integer NOT NULL,
	`files` text NOT NULL,
	`status` text DEFAULT 'pending' NOT NULL,
	`reason` text,
	`key` text,
	`commit` text,
	`shared` text DEFAULT '[]' NOT NULL,
	PRIMARY KEY(`migration_id`, `number`),
	FOREIGN KEY (`migration_id`) REFERENCES `code_migrations`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `code_migrations` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`status` text NOT NULL,
	`reason` text,
	`recipe` text NOT NULL,
	`globs` text NOT NULL,
	`codemod` text,
	`base` text NOT NULL,
	`branch` text NOT NULL,
	`preapproved` integer DEFAULT false NOT NULL,
	`approved_commit` text,
	`allow_lost_tests` integer DEFAULT false NOT NULL,
	`allow_check_changes` integer DEFAULT false NOT NULL,
	`max_failures` integer NOT NULL,
	`max_cost_usd` real,
	`owner` text,
	`served` integer DEFAULT false NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `code_migrations_id_unique` ON `code_migrations` (`id`);--> statement-breakpoint
CREATE TABLE `deliveries` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`repository_id` integer NOT NULL,
	`run_id` text,
	`kind` text NOT NULL,
	`errand` text NOT NULL,
	`key` text,
	`status` text DEFAULT 'pending' NOT NULL,
	`detail` text,
	`tries` integer DEFAULT 0 NOT NULL,
	`next_try_at` text NOT NULL,
	`limited` integer DEFAULT false NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `deliveries_id_unique` ON `deliveries` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `deliveries_by_key` ON `deliveries` (`repository_id`,`key`);--> statement-breakpoint
CREATE INDEX `deliveries_by_status` ON `deliveries` (`status`,`repository_id`);--> statement-breakpoint
CREATE INDEX `deliveries_by_run` ON `deliveries` (`run_id`);--> statement-breakpoint
CREATE TABLE `pull_requests` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`repository_id` integer NOT NULL,
	`run_id` text NOT NULL,
	`number` integer NOT NULL,
	`url` text NOT NULL,
	`branch` text NOT NULL,
	`commit` text NOT NULL,
	`state` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`run_id`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `pull_requests_by_number` ON `pull_requests` (`repository_id`,`number`);--> statement-breakpoint
CREATE INDEX `pull_requests_by_run` ON `pull_requests` (`run_id`);--> statement-breakpoint
CREATE TABLE `scored_commits` (
	`seq` integer PRIMARY KEY NOT NULL,
	`repository_id` integer NOT NULL,
	`commit` text NOT NULL,
	`identity` text NOT NULL,
	`score` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `scored_commits_by_commit` ON `scored_commits` (`repository_id`,`commit`);--> statement-breakpoint
CREATE TABLE `unscored_commits` (
	`repository_id` integer NOT NULL,
	`commit` text NOT NULL,
	`conditions` text NOT NULL,
	`why` text NOT NULL,
	PRIMARY KEY(`repository_id`, `commit`),
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
ALTER TABLE `inbox` ADD `idempotency_key` text;--> statement-breakpoint
CREATE UNIQUE INDEX `inbox_idempotencyKey_unique` ON `inbox` (`idempotency_key`);--> statement-breakpoint
ALTER TABLE `runs` ADD `destinations` text;