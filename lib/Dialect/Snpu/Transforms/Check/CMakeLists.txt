# The checker vouches for the legalizer, so it must share no code with it.
summa_library(SnpuCheck
  Check.cpp
  Limits.cpp
  Roles.cpp
  LINK SnpuDialect SummaNpu)
