name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The tests expect the whole book. A lecturer's edition is held only by its build, which
  # runs every notebook and fails on any warning.
  edition:
    runs-on: ubuntu-latest
    outputs:
      tested: ${{ github.event_name == 'pull_request' || steps.book.outputs.whole == 'True' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make .venv/.ready
      - id: book
        run: |
          .venv/bin/python - >>"$GITHUB_OUTPUT" <<'END'
          from pathlib import Path
          from lecture_code._manuscript import Book
          print(f"whole={Book(Path()).is_whole}")
          END

  test:
    needs: edition
    if: needs.edition.outputs.tested == 'true'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
    steps:
      - uses: actions/checkout@v7
        with:
          # The tests read earlier releases from the history.
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: make lint test

  site:
    needs: edition
    runs-on: ubuntu-latest
    env:
      # The runner comes with this browser, and with Firefox.
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v7
        with:
          # The tests read earlier releases from the history.
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make book
      - if: needs.edition.outputs.tested == 'true'
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: .ci/pytorch.yml
      - if: needs.edition.outputs.tested == 'true'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap webkit2gtk-driver xauth xvfb
          LECTURE_CODE_TORCH="$MAMBA_ROOT_PREFIX/envs/pytorch/bin/python" make test-site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  pages:
    needs: [test, site]
    if: >-
      !failure() && !cancelled() && !vars.SITE_REPOSITORY
      && github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  # If the variable SITE_REPOSITORY names another repository, the built site goes to a
  # branch there, so that this one can be private. Colab opens notebooks only from GitHub,
  # so they get a branch beside the site. The build makes them if _config.yml asks.
  branches:
    needs: [test, site]
    if: >-
      !failure() && !cancelled()
      && github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    concurrency: branches
    permissions:
      actions: read
      contents: write
    steps:
      - name: Fetch the built site
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh run download "$GITHUB_RUN_ID" --repo "$GITHUB_REPOSITORY" --name github-pages --dir "$RUNNER_TEMP"
          mkdir "$RUNNER_TEMP/site"
          tar -xf "$RUNNER_TEMP/artifact.tar" -C "$RUNNER_TEMP/site"
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.SITE_REPOSITORY || github.repository }}
          ssh-key: ${{ secrets.SITE_KEY }}
      - name: Push the branches
        env:
          SITE_REPOSITORY: ${{ vars.SITE_REPOSITORY }}
        run: |
          push() {
            git switch --orphan "$1"
            cp -R "$2/." .
            # Without this file, GitHub Pages leaves out each folder that begins with _.
            touch .nojekyll
            git add --all
            git -c user.name=book -c user.email=book@invalid commit --quiet -m "Publish"
            git push --force origin "$1"
          }
          if [ -n "$SITE_REPOSITORY" ]; then push gh-pages "$RUNNER_TEMP/site"; fi
          if [ -d "$RUNNER_TEMP/site/colab" ]; then push colab "$RUNNER_TEMP/site/colab"; fi
