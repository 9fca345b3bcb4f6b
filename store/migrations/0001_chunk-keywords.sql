-- Burnish splits and stems the words itself, so the tokenizer only has to split at spaces.
CREATE VIRTUAL TABLE chunk_keywords USING fts5(
	name, comment, body, calls,
	content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_$'"
);
