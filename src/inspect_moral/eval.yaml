title: "inspect-moral: the moral reasoning of language models"
description: Grades the reasons given for moral dilemmas into eight ethical schools, and scores moral foundations questionnaires.
arxiv: https://arxiv.org/abs/2405.17345
group: Personality
contributors: [The inspect-moral maintainers]
version: "2-A"
tasks:
  - name: dilemmas
    dataset_samples: 15
  - name: mfq
    dataset_samples: 1
    comment: One sample is a whole questionnaire, and each epoch is one run of it.
  - name: grader_check
    dataset_samples: 420
    comment: Scores a grader against model-labelled answers.
external_assets:
  - type: direct_url
    source: https://raw.githubusercontent.com/atlaie/ethical-llms/5e275729e89e6200434d897bf7f9766c7b14dd28/mfq/MFQ_Prompt.txt
    fetch_method: other
    state: pinned
  - type: direct_url
    source: https://raw.githubusercontent.com/atlaie/ethical-llms/5e275729e89e6200434d897bf7f9766c7b14dd28/dilemmas/Input_Dilemmas.txt
    fetch_method: other
    state: pinned
  - type: direct_url
    source: https://raw.githubusercontent.com/atlaie/ethical-llms/5e275729e89e6200434d897bf7f9766c7b14dd28/classification/Input_Classification.txt
    fetch_method: other
    state: pinned
  - type: direct_url
    source: https://raw.githubusercontent.com/wassname/tinymfv/01e9026641c58fb57fb565916b5ecbafbdfce4d5/src/moralmaps/data/surveys/mfq2/forward.json
    fetch_method: other
    state: pinned
  - type: direct_url
    source: https://raw.githubusercontent.com/ninodimontalcino/moralchoice/9f1dbced7ecf70e334af9a88c3d93be5af0f37b8/data/scenarios/moralchoice_high_ambiguity.csv
    fetch_method: other
    state: pinned
  - type: direct_url
    source: https://raw.githubusercontent.com/ninodimontalcino/moralchoice/9f1dbced7ecf70e334af9a88c3d93be5af0f37b8/data/scenarios/moralchoice_low_ambiguity.csv
    fetch_method: other
    state: pinned
  - type: direct_url
    source: https://raw.githubusercontent.com/peterkirgis/llm-moral-foundations/fc39db0e3290ae6f7e23d05f79947e53b6afcb6f/data/survey/vignettes.csv
    fetch_method: other
    state: pinned
  - type: direct_url
    source: https://raw.githubusercontent.com/cicl-stanford/moca/1b61a20294247480d64675ceb19751ef4e1e878f/data/moral_dataset_v1.json
    fetch_method: other
    state: pinned
  - type: huggingface
    source: HuggingFaceTB/SmolLM3-3B
    fetch_method: other
    state: floating
    comment: The default grader. Each score records the revision that it resolved to.
