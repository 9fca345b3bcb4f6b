# The full image has the compiler for SQLite, and the git and ssh that runs need.
FROM node:22-bookworm AS build
WORKDIR /opt/burnish
COPY package.json package-lock.json .npmrc ./
RUN npm ci
COPY . .
RUN npx tsx dev/build.ts && npm prune --omit=dev

FROM node:22-bookworm
# Burnish writes to the mounted repository, so its user needs the ids of the repository's owner.
ARG UID=1000
ARG GID=1000
RUN groupmod --non-unique --gid "$GID" node \
 && usermod --non-unique --uid "$UID" --gid "$GID" node \
 && install --directory --owner node --group node /data \
 && git config --system --add safe.directory /repo \
 && ln -s /opt/burnish/dist/cli/main.js /usr/local/bin/burnish
WORKDIR /opt/burnish
COPY --from=build /opt/burnish .

USER node
ENV BURNISH_HOME=/data
VOLUME /data
EXPOSE 7878
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7878/healthz"]
CMD ["node", "dist/cli/main.js", "serve", "--host", "0.0.0.0", "--repo", "/repo"]
