# This workflow has not been run on GitHub yet. It has only been checked with actionlint.
# On a tag such as v1.2.3, it checks the version, runs the tests, and then publishes:
# - the image for amd64 and arm64, as ghcr.io/OWNER/ordered-consumer-operator:1.2.3;
# - the chart, which points at that image and at the tag's runbooks, as
#   oci://ghcr.io/OWNER/charts/ordered-consumer-operator;
# - a GitHub release with the chart's archive and the npm archives of the operator and of ordered-consumer-client.
name: Release

on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']

# Each job asks for what it needs. The jobs that may write run npm only inside the image's build, which has no token.
permissions: {}

jobs:
  # This comes first, so that a wrong tag fails before the long tests.
  pack:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
      charts: ${{ steps.names.outputs.charts }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci
      - name: Check that the tag matches package.json and the chart
        run: node scripts/check-version.ts "$GITHUB_REF_NAME"
      - name: Name what is published
        id: names
        run: |
          # A registry takes only names in lower case.
          registry="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
          {
            echo "version=${GITHUB_REF_NAME#v}"
            echo "image=$registry/ordered-consumer-operator"
            echo "charts=oci://$registry/charts"
          } >> "$GITHUB_OUTPUT"
      # The chart and the operator's package have the same file name, so each kind has a folder.
      - name: Make the archives
        env:
          IMAGE: ${{ steps.names.outputs.image }}
          DOCS_URL: ${{ github.server_url }}/${{ github.repository }}/blob/${{ github.ref_name }}/docs
        run: |
          mkdir -p archives/npm archives/chart
          npm pack --pack-destination archives/npm
          npm run pack:client -- archives/npm
          node scripts/pack-chart.ts "$IMAGE" "$DOCS_URL" archives/chart
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: archives
          if-no-files-found: error

  test:
    needs: pack
    permissions:
      contents: read
    uses: ./.github/workflows/ci.yaml

  image:
    needs: [pack, test]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    outputs:
      digest: ${{ steps.build.outputs.digest }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: docker/setup-qemu-action@v4
        with:
          platforms: arm64
      - uses: docker/setup-buildx-action@v4
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: docker/build-push-action@v7
        id: build
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ needs.pack.outputs.image }}:${{ needs.pack.outputs.version }}
          labels: |
            org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
            org.opencontainers.image.revision=${{ github.sha }}
            org.opencontainers.image.version=${{ needs.pack.outputs.version }}

  # It waits for the image, so that no published chart points at an image that does not exist.
  chart:
    needs: [pack, image]
    runs-on: ubuntu-24.04
    permissions:
      packages: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: archives
      - name: Push the chart
        env:
          TOKEN: ${{ github.token }}
          CHARTS: ${{ needs.pack.outputs.charts }}
        run: |
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$TOKEN"
          helm push chart/*.tgz "$CHARTS"

  release:
    needs: [pack, image, chart]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: archives
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          VERSION: ${{ needs.pack.outputs.version }}
          IMAGE: ${{ needs.pack.outputs.image }}
          DIGEST: ${{ needs.image.outputs.digest }}
          CHARTS: ${{ needs.pack.outputs.charts }}
        run: |
          # The files of a release need different names.
          chart="ordered-consumer-operator-chart-$VERSION.tgz"
          mv chart/*.tgz "$chart"
          cat > notes.md << NOTES
          Read [the changelog]($GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md) before you upgrade.

          - Image: \`$IMAGE:$VERSION@$DIGEST\`
          - Chart: \`$CHARTS/ordered-consumer-operator\`, version $VERSION
          NOTES
          gh release create "$GITHUB_REF_NAME" --verify-tag --title "$VERSION" --notes-file notes.md "$chart" npm/*.tgz
