//===- Case.cpp - A workload as flags describe it -------------------------===//

#include "Case.h"

#include "Support/Error.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <numeric>
#include <random>

using namespace summa;
using namespace summa::bench;

std::string Case::flags() const {
  std::string text =
      llvm::formatv("--op={0} --type={1} --shape={2}", op, type, shape);
  if (!axes.empty())
    text += llvm::formatv(" --axes={0:$[,]}",
                          llvm::make_range(axes.begin(), axes.end()));
  if (sequences != 0)
    text += llvm::formatv(" --pooltype={0} --sequences={1} --lengths={2}",
                          poolType, sequences, lengths);
  return returnsIndex ? text + " --index" : text;
}

static llvm::Error setOp(Workload &workload, llvm::StringRef op) {
  using enum Family;
  std::vector<std::string> known;
  for (const bool gradient : {false, true}) {
    for (const Family family : {Mean, ReduceMean, ReduceP, SequencePool}) {
      if (gradient && family == ReduceP)
        continue;
      workload.family = family;
      workload.gradient = gradient;
      if (known.emplace_back(workload.opName()) == op)
        return llvm::Error::success();
    }
  }
  return makeError("expected --op to be one of {0}, found '{1}'",
                   llvm::join(known, ", "), op);
}

static llvm::Error setType(Workload &workload, llvm::StringRef name) {
  using enum ElementType;
  std::vector<llvm::StringRef> known;
  for (const ElementType type : {F16, BF16, F32, F64, I8, I32, I64}) {
    workload.type = type;
    if (known.emplace_back(toString(type)) == name)
      return llvm::Error::success();
  }
  return makeError("expected --type to be one of {0}, found '{1}'",
                   llvm::join(known, ", "), name);
}

static llvm::Error setShape(Workload &workload, llvm::StringRef text,
                            int64_t scale) {
  for (const llvm::StringRef piece : llvm::split(text, 'x')) {
    int64_t &extent = workload.shape.emplace_back();
    if (piece.getAsInteger(10, extent) || extent < 1)
      return makeError("expected --shape to be positive extents such as "
                       "64x7x33, found '{0}'",
                       text);
  }
  if (llvm::MulOverflow(workload.shape.front(), scale, workload.shape.front()))
    return makeError("the first extent of {0} overflows at --scale={1}", text,
                     scale);
  return llvm::Error::success();
}

static llvm::Error setAxes(Workload &workload, const Case &request) {
  const auto rank = static_cast<int64_t>(workload.shape.size());
  if (workload.family == Family::Mean)
    workload.axes = llvm::to_vector(llvm::seq(rank));
  const bool wanted = workload.family == Family::ReduceMean ||
                      workload.family == Family::ReduceP;
  if (wanted == request.axes.empty())
    return makeError("{0} {1} --axes", request.op,
                     wanted ? "needs" : "does not take");
  for (const int64_t axis : request.axes) {
    if (axis < -rank || axis >= rank)
      return makeError("expected an axis in [{0}, {1}), found {2}", -rank, rank,
                       axis);
    workload.axes.push_back((axis + rank) % rank);
  }
  return llvm::Error::success();
}

/// Each sequence's share of the rows, to no particular total.
static std::vector<double> drawShares(llvm::StringRef law, int64_t sequences) {
  std::vector<double> shares(sequences, 1.0);
  std::mt19937_64 random;
  const auto draw = [&](auto distribution) {
    for (double &share : shares)
      share = distribution(random);
  };
  if (law == "geometric")
    draw(std::exponential_distribution());
  else if (law != "equal")
    draw(std::lognormal_distribution(0.0, 0.7));
  if (law == "skewed" && sequences > 1) {
    shares[sequences / 2] = 0;
    shares[sequences / 2] = std::reduce(shares.begin(), shares.end());
  }
  return shares;
}

/// Only the geometric law leaves a sequence empty while there are rows enough.
static std::vector<int64_t> drawOffsets(llvm::StringRef law, int64_t sequences,
                                        int64_t rows) {
  const int64_t least = law != "geometric" && rows >= sequences ? 1 : 0;
  const auto spare = static_cast<double>(rows - (least * sequences));
  std::vector<double> ends = drawShares(law, sequences);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int64_t> offsets(sequences + 1, rows);
  offsets.front() = 0;
  for (int64_t i = 1; i < sequences; ++i)
    offsets[i] = (least * i) + std::llround(ends[i - 1] / ends.back() * spare);
  return offsets;
}

static llvm::Error setSequences(Workload &workload, const Case &request,
                                int64_t scale) {
  if (workload.family != Family::SequencePool) {
    if (request.sequences || request.returnsIndex ||
        !request.poolType.empty() || !request.lengths.empty())
      return makeError(
          "{0} does not take --sequences, --lengths, --pooltype or --index",
          request.op);
    return llvm::Error::success();
  }
  const int64_t mostSequences = (int64_t{1} << 27) / scale;
  if (request.sequences < 1 || request.sequences > mostSequences)
    return makeError("expected --sequences from 1 to {0}, found {1}",
                     mostSequences, request.sequences);
  workload.poolType = request.poolType.empty()
                          ? "AVERAGE"
                          : llvm::StringRef(request.poolType).upper();
  workload.returnsIndex = request.returnsIndex;
  if (request.returnsIndex && (workload.gradient || workload.poolType != "MAX"))
    return makeError("--index needs --op=sequence_pool and --pooltype=MAX");

  const llvm::StringRef law = request.lengths.empty()
                                  ? kLengthLaws.front()
                                  : llvm::StringRef(request.lengths);
  if (!llvm::is_contained(kLengthLaws, law))
    return makeError("expected --lengths to be one of {0}, found '{1}'",
                     llvm::make_range(kLengthLaws.begin(), kLengthLaws.end()),
                     law);
  workload.offsets =
      drawOffsets(law, request.sequences * scale, workload.shape.front());
  return llvm::Error::success();
}

llvm::Expected<Workload> bench::makeWorkload(const Case &request,
                                             int64_t scale) {
  Workload workload;
  workload.name = request.op;
  if (llvm::Error error = setOp(workload, request.op))
    return error;
  if (llvm::Error error = setType(workload, request.type))
    return error;
  if (llvm::Error error = setShape(workload, request.shape, scale))
    return error;
  if (llvm::Error error = setAxes(workload, request))
    return error;
  if (llvm::Error error = setSequences(workload, request, scale))
    return error;
  return workload;
}
