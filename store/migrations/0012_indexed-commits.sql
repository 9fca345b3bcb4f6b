CREATE TABLE `indexed_commits` (
	`repository_id` integer NOT NULL,
	`hash` text NOT NULL,
	`facts` text NOT NULL,
	PRIMARY KEY(`repository_id`, `hash`),
	FOREIGN KEY (`repository_id`) REFERENCES `repositories`(`id`) ON UPDATE no action ON DELETE no action
);
