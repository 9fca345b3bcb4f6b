CREATE TABLE `vector_receipts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`place` text NOT NULL,
	`epoch` text NOT NULL,
	`count` integer NOT NULL,
	`keys` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `vector_receipts_by_epoch` ON `vector_receipts` (`place`,`epoch`);