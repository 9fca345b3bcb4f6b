import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const server = process.env.BURNISH_URL ?? 'http://127.0.0.1:7878';

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
  },
  server: { proxy: { '/v1': server, '/auth': server } },
});
