description: One row per chain and predictor. How well it tells the next state, on the sessions that it learnt from and on others.
mode: rebuilt
key: [alphabet, unit, predictor]
columns:
  alphabet: {type: varchar, about: "Whether states are tools or modes. Tools past the 40 commonest are `(other)`.", values: [tool, mode]}
  unit: {type: varchar, about: "Whether a step is one call, or a whole run of calls in one state.", values: [call, run]}
  predictor: {type: varchar, about: "A baseline or a chain. No run follows itself, so runs have no `repeat_last`.", values: [commonest, repeat_last, first_order, second_order]}
  predictions: {type: bigint, about: Every step but the first of each sequence.}
  in_sample_accuracy: {type: double, about: "The share guessed right, having learnt from those very steps."}
  in_sample_log_loss_bits: {type: double, about: "The mean surprise, likewise. Lower is better."}
  held_out_accuracy: {type: double, about: "The share guessed right, with sessions held out in five folds; null with one session."}
  held_out_accuracy_low: {type: double, about: Lower end of its session-clustered 95% interval.}
  held_out_accuracy_high: {type: double, about: Upper end of that interval.}
  held_out_log_loss_bits: {type: double, about: The mean surprise on the held-out sessions.}
