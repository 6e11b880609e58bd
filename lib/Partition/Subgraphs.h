//===- Subgraphs.h - Telling a subgraph from other functions ----*- C++ -*-===//

#ifndef SUMMA_PARTITION_SUBGRAPHS_H
#define SUMMA_PARTITION_SUBGRAPHS_H

#include "llvm/ADT/StringRef.h"

namespace summa::partition {

inline constexpr llvm::StringLiteral kSubgraphPrefix = "subgraph_";

/// Whether the partitioner gives such names: subgraph_0, subgraph_1 and so on.
inline bool isSubgraphName(llvm::StringRef name) {
  unsigned number = 0;
  return name.consume_front(kSubgraphPrefix) && !name.getAsInteger(10, number);
}

} // namespace summa::partition

#endif // SUMMA_PARTITION_SUBGRAPHS_H
