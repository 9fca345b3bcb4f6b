node --import tsx --test-reporter=tap test/run.js
