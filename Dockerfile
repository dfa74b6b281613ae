FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
# Without --ignore-scripts, npm would run the build before the sources are here.
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts && mkdir data
RUN XDG_CACHE_HOME="$PWD/cache" node -e 'import("./dist/meaning/download.js").then(({ fetchModel }) => fetchModel())'

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/openapi.yaml ./
COPY --from=build /app/dist dist
# It holds the default model, and takes any other that CCW_MODEL names.
COPY --from=build --chown=1000:1000 /app/cache /cache
# A volume takes its owner from the folder that it covers.
COPY --from=build --chown=1000:1000 /app/data /data
VOLUME /data
ENV CCW_DATA_DIR=/data XDG_CACHE_HOME=/cache
# On all interfaces the service refuses to start without CCW_ADMIN_TOKEN or CCW_TOKENS_FILE.
ENV NODE_ENV=production CCW_HOST=0.0.0.0 CCW_PORT=8080
# The image's "node" user, by number so that Kubernetes can verify runAsNonRoot.
USER 1000:1000
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=15s \
  CMD ["node", "-e", "http.get({ host: '127.0.0.1', port: Number(process.env.CCW_PORT), path: '/healthz' }, (reply) => process.exit(reply.statusCode === 200 ? 0 : 1))"]
# No shell or npm in between, so that SIGTERM reaches the service.
ENTRYPOINT ["node", "dist/cli/main.js"]
CMD ["serve"]
