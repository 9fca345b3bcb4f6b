npm ci --include=dev --prefer-offline --ignore-scripts --no-audit --no-fund
