//===- Limit.cpp - The time that a workload's bytes take to move ----------===//

#include "Limit.h"

#include "Support/Error.h"

#include <atomic>
#include <cmath>
#include <cstring>

using namespace summa;
using namespace summa::bench;

std::string Limit::Variant::describe() const {
  return llvm::formatv("{0} tasks, {1} streams, prefetch {2} lines, {3} "
                       "stores, {4}",
                       tasks, style.streams, style.prefetchLines,
                       style.nonTemporal ? "non-temporal" : "ordinary",
                       fused ? "one loop" : "separate loops");
}

/// The whole lines among the first `bytes` of an allocated tensor.
static std::span<CacheLine> linesOf(const Tensor &tensor, int64_t bytes) {
  return {reinterpret_cast<CacheLine *>(tensor.data()),
          bytes / sizeof(CacheLine)};
}

/// Adds what no implementation can avoid reading of an input, and returns its
/// size.
int64_t Limit::listReads(const Workload &workload, llvm::StringRef name,
                         const Tensor &tensor) {
  if (workload.gradient && name == "x")
    return 0;
  const bool picksRows = name == "x" && workload.picksRow();
  if (!picksRows && (name != "dy" || workload.family != Family::SequencePool)) {
    sources.emplace_back(linesOf(tensor, tensor.byteCount()));
    return tensor.byteCount();
  }

  // One row for each sequence that is not empty. Memory moves in whole lines.
  const std::span<const CacheLine> all = linesOf(tensor, tensor.byteCount());
  const int64_t width = tensor.byteCount() / tensor.shape().front();
  const bool picksLast = workload.poolType == "LAST";
  std::vector<int64_t> rows;
  size_t lines = 0;
  const CacheLine *unread = all.data();
  for (int64_t i = 0; i < workload.sequenceCount(); ++i) {
    const int64_t begin = workload.offsets[i], end = workload.offsets[i + 1];
    if (begin == end)
      continue;
    const int64_t picked = picksLast ? end - 1 : begin;
    const auto row =
        linesOfRow(all, width, rows.emplace_back(picksRows ? picked : i));
    lines += row.data() + row.size() - std::max(unread, row.data());
    unread = row.data() + row.size();
  }
  // Rows that lie close together are read faster as a stream.
  if (picksRows && 2 * lines < all.size() && lines >= rows.size()) {
    ids = std::move(rows);
    table = all;
    rowBytes = width;
  } else {
    sources.push_back(all.first(lines));
  }
  return static_cast<int64_t>(lines * sizeof(CacheLine));
}

llvm::Error Limit::listStreams(const Workload &workload,
                               llvm::ArrayRef<Tensor> inputs) {
  const int64_t sequences = workload.sequenceCount();
  int64_t inputBytes = 0, outputBytes = 0;
  for (const auto &[operand, tensor] :
       llvm::zip_equal(workload.operands(workload.shape, sequences), inputs))
    inputBytes += listReads(workload, operand.name, tensor);
  llvm::sort(sources, [](auto a, auto b) { return a.size() < b.size(); });

  for (const Operand &result : workload.results(workload.shape, sequences))
    outputBytes += *countElements(result.shape) * byteWidth(result.type);
  totalBytes = inputBytes + outputBytes;
  if (outputBytes * 20 > inputBytes) {
    llvm::Expected<Tensor> filled =
        Tensor::allocate(ElementType::I1, {outputBytes});
    if (!filled)
      return filled.takeError();
    destination = linesOf(*filled, outputBytes);
    output = std::move(*filled);
  }
  return llvm::Error::success();
}

void Limit::listRows(const Tensor &rows, const Tensor &picks) {
  const int64_t width = rows.byteCount() / rows.shape().front();
  const auto *first = reinterpret_cast<const int64_t *>(picks.data());
  ids.assign(first, first + picks.elementCount());
  table = linesOf(rows, rows.byteCount());
  rowBytes = width;
  totalBytes = picks.byteCount() + (picks.elementCount() * width);
}

llvm::Expected<Limit> Limit::search(const Workload &workload,
                                    llvm::ArrayRef<Tensor> inputs,
                                    SummaThreadPool *pool, Effort effort) {
  Limit limit;
  limit.context = summaMakeContext(pool);
  if (workload.family == Family::EmbeddingBag)
    limit.listRows(inputs[0], inputs[1]);
  else if (llvm::Error error = limit.listStreams(workload, inputs))
    return error;
  limit.listVariants(summaThreadPoolSize(pool));
  if (effort == Effort::Brief) {
    limit.keepFastestByDescent();
    return limit;
  }
  limit.keepFastest(/*count=*/10, /*turns=*/1, /*budget=*/0);
  limit.keepFastest(/*count=*/3, /*turns=*/3, kTurnSeconds / 4);
  // Threads that come to share a processor are slower than one, at any size.
  if (limit.variants.front().tasks != 1)
    limit.variants.push_back({{.streams = 4}});
  return limit;
}

void Limit::listVariants(size_t threads) {
  constexpr int64_t mostForOneThread = 4 << 20;
  // More tasks than threads let a thread that is ahead help one that is not.
  std::vector<size_t> taskCounts = {threads};
  if (threads > 1)
    taskCounts.push_back(totalBytes <= mostForOneThread ? 1 : threads * 8);

  for (const size_t tasks : taskCounts) {
    if (!ids.empty()) {
      for (const int ahead : {0, 4, 8, 16, 32, 64}) {
        variants.push_back({{1, ahead, false}, tasks, true});
        if (!destination.empty())
          variants.push_back({{1, ahead, true}, tasks, true});
      }
      continue;
    }
    for (const int streams : kStreamCounts) {
      for (const int prefetchLines : {0, 8, 32}) {
        variants.push_back({{streams, prefetchLines, false}, tasks, true});
        if (destination.empty())
          continue;
        variants.push_back({{streams, prefetchLines, true}, tasks, true});
        if (prefetchLines != 0)
          continue;
        for (const bool nonTemporal : {false, true})
          variants.push_back({{streams, 0, nonTemporal}, tasks, false});
      }
    }
  }
}

/// Ranks by each variant's best turn: a disturbance only ever slows one down.
void Limit::keepFastest(size_t count, int turns, double budget) {
  std::vector<std::pair<double, Variant>> ranking;
  ranking.reserve(variants.size());
  for (const Variant &variant : variants)
    ranking.emplace_back(INFINITY, variant);
  for (int turn = 0; turn < turns; ++turn)
    for (auto &[seconds, variant] : ranking)
      seconds = std::min(seconds, warmSeconds(variant, budget));
  llvm::sort(ranking, llvm::less_first());
  ranking.resize(std::min(count, ranking.size()));
  variants.clear();
  llvm::append_range(variants, llvm::make_second_range(ranking));
}

/// Settles one choice after another, and so times about a tenth of the
/// variants.
void Limit::keepFastestByDescent() {
  using Change = void (*)(Variant &, const Variant &);
  constexpr Change stores = [](Variant &to, const Variant &from) {
    to.style.nonTemporal = from.style.nonTemporal;
  };
  constexpr Change changes[] = {
      stores,
      [](Variant &to, const Variant &from) { to.tasks = from.tasks; },
      [](Variant &to, const Variant &from) {
        to.style.streams = from.style.streams;
      },
      [](Variant &to, const Variant &from) { to.fused = from.fused; },
      [](Variant &to, const Variant &from) {
        to.style.prefetchLines = from.style.prefetchLines;
      },
      stores};
  Variant best = variants.front();
  best.style.streams = ids.empty() ? 4 : 1;
  std::vector<std::pair<double, Variant>> ranking;
  for (const Change change : changes) {
    for (const Variant &variant : variants) {
      Variant neighbour = best;
      change(neighbour, variant);
      if (neighbour == variant &&
          !llvm::is_contained(llvm::make_second_range(ranking), variant))
        ranking.emplace_back(warmSeconds(variant, 0), variant);
    }
    llvm::sort(ranking, llvm::less_first());
    best = ranking.front().second;
  }
  ranking.resize(std::min<size_t>(2, ranking.size()));
  variants.clear();
  llvm::append_range(variants, llvm::make_second_range(ranking));
}

llvm::Error Limit::check() const {
  uint64_t expected = 0;
  std::vector<std::span<const CacheLine>> read;
  read.reserve(ids.size());
  for (const int64_t id : ids)
    read.push_back(linesOfRow(table, rowBytes, id));
  for (const std::span<const CacheLine> source : ids.empty() ? sources : read) {
    for (const CacheLine &line : source) {
      uint64_t words[sizeof line / sizeof(uint64_t)];
      std::memcpy(words, &line, sizeof line);
      for (const uint64_t word : words)
        expected ^= word;
    }
  }
  CacheLine ones;
  std::memset(&ones, 0xff, sizeof ones);
  const auto isFilled = [&](const CacheLine &line) {
    return std::memcmp(line.bytes, ones.bytes, sizeof line) == 0;
  };
  for (const Variant &variant : variants) {
    llvm::fill(destination, CacheLine{});
    if (run(variant) != expected || !llvm::all_of(destination, isFilled))
      return makeError("the limit skips bytes with {0}", variant.describe());
  }
  return llvm::Error::success();
}

double Limit::warmSeconds(const Variant &variant, double budget) const {
  return bench::warmSeconds([&] { run(variant); }, budget);
}

uint64_t Limit::run(const Variant &variant) const {
  if (variant.tasks == 1)
    return runTask(variant, 0);
  std::atomic<uint64_t> checksum = 0;
  auto task = [&](size_t index) { checksum ^= runTask(variant, index); };
  context.parallelFor(
      context.pool,
      [](void *closure, size_t index) {
        (*static_cast<decltype(task) *>(closure))(index);
      },
      &task, variant.tasks);
  return checksum;
}

uint64_t Limit::runTask(const Variant &variant, size_t task) const {
  const auto share = [&](auto lines) {
    const size_t begin = lines.size() * task / variant.tasks;
    const size_t end = lines.size() * (task + 1) / variant.tasks;
    return lines.subspan(begin, end - begin);
  };
  if (!ids.empty())
    return gatherAndFill(table, rowBytes, share(std::span(ids)),
                         share(destination), variant.style);
  uint64_t checksum = 0;
  for (const auto source : llvm::drop_end(sources, variant.fused ? 1 : 0))
    checksum ^= readAndFill(share(source), {}, variant.style);
  const auto last = variant.fused ? sources.back() : sources.back().first(0);
  return checksum ^ readAndFill(share(last), share(destination), variant.style);
}
