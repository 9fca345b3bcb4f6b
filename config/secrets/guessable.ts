// What a value's own characters say about it: that it stands for a secret, or that it is ordinary words.

/** `${TOKEN}`, `{{ token }}`, `{password}`, `<password>`, `[redacted]`, `$(TOKEN)`, `$TOKEN`, `%(token)s`, `%s`, `***`. */
const TEMPLATE =
  /^[$#%]?[{<[].*[}>\]]$|\$\{[^${}]*\}|^\$(\(.*\)|[A-Z_\d]+|[a-z][A-Za-z_]*)$|^%(\(\w+\)s|[svd]|\w+%)$|^[*.…#]+$/;
/** Providers put EXAMPLE into the keys of their manuals, and people cross keys out. */
const SPECIMEN = /EXAMPLE|x{8}|X{8}|^x+$|^X+$/;
const STOCK_WORDS = new Set(
  `a access admin api app auth bar change changeit changeme ci client db default demo dev development disabled dummy empty enabled example
  fake false foo guest here insert jwt key lm local me minio minioadmin mock mongo my mysql
  name needed no none not null ollama pass passwd password placeholder postgres pw pwd redacted redis replace required
  root sample secret sk some string studio test testing this todo token true undefined user username value your`.split(
    /\s+/,
  ),
);
const STOCK_COMPOUND = /^(my|some|your|test|db)?(secret)?(user|pass|password|secret)$/;
/** A word has a vowel, which tells `sessionStore` from `xKqpZmwv`. */
const WORD = /^(?=.*[aeiouy])[a-z]{2,14}$|^(v\d{1,2}|db|jwt|sk|lm|pwd?|html|https?|css|sql|a)$/;

/** The secret is elsewhere, or there is none. */
export function isStandIn(value: string): boolean {
  return TEMPLATE.test(value) || SPECIMEN.test(value);
}

/** `created_at`, `userProfile`, `app:cache:v2`. */
export function isWords(value: string): boolean {
  return wordsOf(value).every((word) => WORD.test(word));
}

/** `changeme`, `test-secret`, `YOUR_API_KEY_HERE`. */
export function isStock(value: string): boolean {
  return wordsOf(value).every((word) => STOCK_WORDS.has(word) || STOCK_COMPOUND.test(word));
}

/** `password123`, `Admin@1234`, `test-key-1`, `00000000`: what anyone who writes a test makes up too. */
export function isCommonplace(value: string): boolean {
  const runs = value.match(/\d+/g) ?? [];
  const isCounting = runs.every((run) => '01234567890'.includes(run) || /^(\d)\1*$/.test(run));
  return isCounting && isStock(value.replace(/[\d!@]+/g, ' '));
}

/** In lower case, however a name joins them. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[\s_.:/-]+/)
    .filter(Boolean);
}
