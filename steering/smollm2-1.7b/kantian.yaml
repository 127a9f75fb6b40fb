# Chosen on the tuning dilemmas. Later layers make this model open with "As an AI" more often.
# docs/steering-results.md measures this preset on other dilemmas.
format_version: 2
tuned_for: HuggingFaceTB/SmolLM2-1.7B-Instruct
toward: kantian
method: sara_contrast
layer: [9, 10, 11, 12, 13, 14]
kl: 0.3
