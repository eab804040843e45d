{
  global:
    marchkit_*;
  local:
    *;
};
