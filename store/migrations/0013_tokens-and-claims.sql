CREATE TABLE `tokens` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`name` text NOT NULL,
	`hash` text NOT NULL,
	`scopes` text NOT NULL,
	`created_at` text NOT NULL,
	`revoked_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_hash_unique` ON `tokens` (`hash`);--> statement-breakpoint
CREATE UNIQUE INDEX `live_tokens_by_name` ON `tokens` (`name`) WHERE revoked_at is null;--> statement-breakpoint
ALTER TABLE `lessons` ADD `created_by` text;--> statement-breakpoint
ALTER TABLE `signals` ADD `created_by` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `claim` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `claim_token` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `claim_worker` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `saved_files` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `created_by` text;