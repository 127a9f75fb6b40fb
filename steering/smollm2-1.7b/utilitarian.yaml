# The default layers and dose, written out. docs/steering-results.md measures this preset.
format_version: 2
tuned_for: HuggingFaceTB/SmolLM2-1.7B-Instruct
toward: utilitarian
method: sara_contrast
layer: [10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
kl: 0.3
