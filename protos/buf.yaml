version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # Google's API guidelines return the resource itself from standard methods.
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
    # Twin methods (Undo and Redo, a turn and its stream) take one request.
    - RPC_REQUEST_STANDARD_NAME
    - COMMENT_ENUM_VALUE
  ignore:
    - google
breaking:
  use:
    - WIRE_JSON
  ignore:
    - google
