// One embedding for each sentence: the mean of its tokens' embeddings.
// Sentence i holds the rows from offsets[i] up to offsets[i + 1].
func.func @embed_sentences(
    %tokens: tensor<?x384xf32> {summa.name = "tokens"},
    %offsets: tensor<?xi64> {summa.name = "offsets"}) -> tensor<?x384xf32> {
  %y = summa.sequence_pool AVERAGE %tokens, %offsets
      : (tensor<?x384xf32>, tensor<?xi64>) -> tensor<?x384xf32>
  return %y : tensor<?x384xf32>
}
