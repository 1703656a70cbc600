# shellcheck shell=bash
# Sourced. Puts actionlint, OpenTofu with its AWS provider, cfn-lint, moto with boto3 and the AWS CLI, CDK, and
# dynalite with the JavaScript SDK and ElectroDB within reach of the tests and linters, which skip what they cannot
# find. They come from conda-forge and npm, into DDBCAP_TOOLS.

tools=${DDBCAP_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ddbcap/tools}
export PATH=$PATH:$tools/bin # last, since the folder also has a Python of its own

wanted=()
command -v actionlint >/dev/null || wanted+=(actionlint)
command -v tofu >/dev/null || wanted+=(opentofu terraform-provider-aws)
command -v cfn-lint >/dev/null || wanted+=(cfn-lint)
command -v moto_server >/dev/null || wanted+=(moto boto3 awscli)
command -v npm >/dev/null || wanted+=(nodejs=26)
if [ ${#wanted[@]} -gt 0 ]; then
  verb=create
  if [ -d "$tools/conda-meta" ]; then verb=install; fi
  echo "Installing from conda-forge: ${wanted[*]}"
  timeout 600 micromamba $verb --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
    "${wanted[@]}" || echo "skipped: could not install ${wanted[*]}"
fi
if [ ! -d "$tools/cdk/node_modules/aws-cdk-lib" ]; then
  echo "Installing CDK from npm"
  timeout 600 npm install --silent --no-audit --ignore-scripts --prefix "$tools/cdk" aws-cdk aws-cdk-lib constructs ||
    echo "skipped: could not install CDK"
fi
if [ ! -d "$tools/sdk/node_modules/electrodb" ]; then
  echo "Installing dynalite, the JavaScript SDK and ElectroDB from npm"
  timeout 600 npm install --silent --no-audit --ignore-scripts --prefix "$tools/sdk" \
    dynalite @aws-sdk/client-dynamodb @aws-sdk/lib-dynamodb electrodb ||
    echo "skipped: could not install dynalite and the JavaScript SDK"
fi
