-- Burnish splits and stems the words itself, so the tokenizer only has to split at spaces.
CREATE VIRTUAL TABLE chunk_keywords USING fts5(
	name, summary, comment, body, calls,
	tokenize = "ascii tokenchars '_$'"
);
--> statement-breakpoint
CREATE VIRTUAL TABLE chunk_vocabulary USING fts5vocab(chunk_keywords, 'row');
