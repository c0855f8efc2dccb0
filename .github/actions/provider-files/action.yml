name: Provider files
description: Fetches the real provider's CRDs at the pinned tag, so that schema tests fail rather than skip.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        tag=$(sed -n 's/^\tProvider = "\(.*\)"$/\1/p' internal/versions/versions.go)
        dir=$RUNNER_TEMP/provider
        git clone --quiet --depth 1 --branch "$tag" --filter=blob:none --sparse https://github.com/crossplane-contrib/provider-upjet-aws "$dir"
        git -C "$dir" sparse-checkout set package/crds
        echo "AWSLAB_PROVIDER_FILES=$dir/package" >> "$GITHUB_ENV"
