version: v2
lint:
  use:
    - STANDARD
  # A problem's service is Solve(Input) returns (Output).
  ignore_only:
    RPC_REQUEST_STANDARD_NAME:
      - juiz/problems
    RPC_RESPONSE_STANDARD_NAME:
      - juiz/problems
breaking:
  use:
    - FILE
