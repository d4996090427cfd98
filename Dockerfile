ARG BASE_IMAGE=node:24-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json tsconfig.build.json ./
COPY src ./src
RUN npm run build

FROM ${BASE_IMAGE} AS dependencies
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --omit=dev

FROM ${BASE_IMAGE}
WORKDIR /app
ENV NODE_ENV=production
# By default glibc keeps freed memory apart for each of Node's threads.
ENV MALLOC_ARENA_MAX=1
COPY package.json ./
COPY --from=dependencies /app/node_modules ./node_modules
COPY --from=build /app/dist ./dist
# Numeric, so that the kubelet can verify runAsNonRoot.
USER 1000:1000
EXPOSE 8080
# Without a memory limit, V8 would give its young generation some 200 MiB.
ENTRYPOINT ["node", "--max-semi-space-size=16", "dist/main.js"]
