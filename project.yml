title: "spacy-docre"
description: >
  Trains a relation model on your annotated file: `spacy project run train . --vars.data FILE`.
  Also rebuilds the bundled model, and reruns the tables of its paper. See docs/training.md.

vars:
  data: ""
  dev: ""
  dev_share: 0.15
  test: ""
  name: "relations"
  config: "bundled"
  passes: 12
  steps: 0
  gpu_id: -1
  # For `tables`
  rows: "bilstm,gcn,multi-gcn"
  # For `simplifier`
  simplifier: "zh_simplifier"
  # For `rebuild`
  dev_size: 100
  workers: 10
  teacher_steps: 2400
  distil_steps: 5100
  shrink_steps: 2100
  polish_steps: 300

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  train: [prepare, fit, compile]
  rebuild: [prepare-docred, gather, teach, distil, shrink, polish, compile-docred]

commands:
  - name: "prepare"
    help: "Convert the data, split off dev documents unless `dev` names some, and check both."
    script:
      - 'python -m spacy_docre.training prepare "${vars.data}" "corpus/${vars.name}" --config "configs/${vars.config}.cfg" "--dev=${vars.dev}" --dev-share ${vars.dev_share} --dev-size ${vars.dev_size}'
    no_skip: true

  - name: "fit"
    help: "Train. Run again after a stop to go on from the last checkpoint."
    script:
      - 'python -m spacy_docre.training plan "configs/${vars.config}.cfg" "training/${vars.name}" --train "corpus/${vars.name}/train.spacy" --dev "corpus/${vars.name}/dev.spacy" --passes ${vars.passes} --steps ${vars.steps}'
      - 'python -m spacy train "training/${vars.name}/run.cfg" --output "training/${vars.name}" --gpu-id ${vars.gpu_id}'
    deps: ["configs/${vars.config}.cfg", "corpus/${vars.name}/train.spacy"]
    outputs: ["training/${vars.name}/model-last"]

  - name: "compile"
    help: "Add the int8 form, and tune the scores and the threshold on dev."
    script:
      - 'python -m spacy_docre compile "training/${vars.name}/model-last" "training/${vars.name}/pipeline" --dev "corpus/${vars.name}/dev.spacy"'
    deps: ["training/${vars.name}/model-last"]
    no_skip: true

  - name: "evaluate"
    help: "Score the pipeline on the annotated file that `test` names."
    script:
      - 'python -m spacy_docre.training score "training/${vars.name}/pipeline" "${vars.test}" "metrics/${vars.name}.json"'
    deps: ["training/${vars.name}/pipeline"]
    no_skip: true

  - name: "package"
    help: "Build an installable spaCy pipeline."
    script:
      - 'python -m spacy package "training/${vars.name}/pipeline" packages --name "${vars.name}" --version 0.1.0 --build wheel --force'
    deps: ["training/${vars.name}/pipeline"]
    no_skip: true

  - name: "demo"
    help: "Train on the example corpus, and score on its test documents."
    script:
      - "python -m spacy project run train . --vars.data examples/supply_chain/train.jsonl --vars.name demo --vars.gpu_id ${vars.gpu_id}"
      - "python -m spacy project run evaluate . --vars.test examples/supply_chain/test.jsonl --vars.name demo"
    no_skip: true

  - name: "tables"
    help: "Train and score the paper's models on DocRED. `rows` may be `all`."
    script:
      - 'python -m spacy_docre.training tables "${vars.data}" training/paper --config configs/paper.cfg --rows ${vars.rows} --passes ${vars.passes} --steps ${vars.steps} --gpu-id ${vars.gpu_id}'
    no_skip: true

  - name: "pick"
    help: "Pick long Chinese sentences with several entities from the texts that `data` names."
    script:
      - 'python -m spacy_docre.training.simplifier pick "${vars.data}" corpus/zh_long.jsonl'
    no_skip: true

  - name: "simplifier"
    help: "Train and score the neural simplifier, or the baseline whose config `simplifier` names."
    script:
      - 'python -m spacy train "configs/${vars.simplifier}.cfg" --output "training/${vars.simplifier}" --paths.train "${vars.data}/zh_split/train.jsonl" --paths.dev "${vars.data}/zh_split/dev.jsonl" --gpu-id ${vars.gpu_id}'
      - 'python -m spacy_docre evaluate "${vars.data}/zh_split/test.jsonl" --open --model "training/${vars.simplifier}/model-best" -o "metrics/${vars.simplifier}.json"'
    deps: ["${vars.data}/zh_split/train.jsonl"]
    no_skip: true

  - name: "choices"
    help: "Fit the learned choices of the Chinese rules, into components/."
    script:
      - 'python -m spacy_docre.training.simplifier choices "${vars.data}/zh_split/train.jsonl" components/zh_clauses'
    deps: ["${vars.data}/zh_split/train.jsonl"]
    no_skip: true

  - name: "copier"
    help: "Train the network that writes Chinese clauses and triples, into components/."
    script:
      - "python scripts/install_pipeline.py zh_core_web_md"
      - 'python -m spacy_docre.training.simplifier copier "${vars.data}" data/zh_labels/labels.jsonl.gz components/zh_clauses'
    deps: ["${vars.data}/zh_split/train.jsonl", "${vars.data}/zh_wikipedia/paragraphs.jsonl.gz"]
    no_skip: true

  - name: "prepare-docred"
    help: "Set dev documents aside, and complete DocRED's labels with rules mined from Re-DocRED."
    script:
      - 'python -m spacy_docre.training prepare "${vars.data}" corpus/en_docred --config configs/student.cfg --dev-size ${vars.dev_size}'
    no_skip: true

  - name: "gather"
    help: "Collect text with entities and no relations, for the teacher to label."
    script:
      - 'python -m spacy_docre convert "${vars.data}/docred/test.json.gz" corpus/en_docred/blind.spacy'
      - 'python -m spacy_docre.training gather "${vars.data}/wikisplit/tune.tsv.gz" "${vars.data}/wikisplit/validation.tsv.gz" "${vars.data}/minwiki/matchvp_train.complex.gz" corpus/en_docred/sentences.spacy'
    deps: ["${vars.data}/docred/test.json.gz"]
    outputs: ["corpus/en_docred/blind.spacy", "corpus/en_docred/sentences.spacy"]

  - name: "teach"
    help: "Train the teacher."
    script:
      - "python -m spacy_docre.training drill configs/teacher.cfg training/teacher --corpus corpus/en_docred --cases data/everyday/train --steps ${vars.teacher_steps} --rate 0.0005 --batch-tokens 3600 --workers ${vars.workers} --gpu-id ${vars.gpu_id}"
    deps: ["configs/teacher.cfg", "corpus/en_docred/train.spacy", "data/everyday/train"]
    outputs: ["training/teacher/doc_relations"]

  - name: "distil"
    help: "Train the student on the teacher's scores, and prune it."
    script:
      - "python -m spacy_docre.training drill configs/student.cfg training/student --teacher training/teacher --corpus corpus/en_docred --cases data/everyday/train --steps ${vars.distil_steps} --heads 40 --units 6000 --dropout 0.05 --batch-tokens 8000 --workers ${vars.workers} --gpu-id ${vars.gpu_id}"
    deps: ["configs/student.cfg", "training/teacher/doc_relations"]
    outputs: ["training/student/doc_relations"]

  - name: "shrink"
    help: "Go on, and prune it further."
    script:
      - "python -m spacy_docre.training drill training/student training/shrunk --teacher training/teacher --corpus corpus/en_docred --cases data/everyday/train --steps ${vars.shrink_steps} --heads 24 --units 3600 --dropout 0.05 --rate 0.0008 --batch-tokens 14000 --workers ${vars.workers} --gpu-id ${vars.gpu_id}"
    deps: ["training/student/doc_relations"]
    outputs: ["training/shrunk/doc_relations"]

  - name: "polish"
    help: "Train its scorer on cases that share entities. It is its own teacher for the rest."
    script:
      - "python -m spacy_docre.training drill training/shrunk training/en_docred/model-last --teacher training/shrunk --corpus corpus/en_docred --cases data/everyday/train --steps ${vars.polish_steps} --only-scorer --chained 0.6 --dropout 0 --rate 0.0002 --batch-tokens 700 --accumulate 4 --workers 0 --gpu-id ${vars.gpu_id}"
    deps: ["training/shrunk/doc_relations"]
    outputs: ["training/en_docred/model-last/doc_relations"]

  - name: "compile-docred"
    help: "Add the int8 form, store the weights as fp16, and tune the scores on dev."
    script:
      - "python -m spacy_docre compile training/en_docred/model-last training/en_docred/pipeline --half --dev corpus/en_docred/dev.spacy"
    deps: ["training/en_docred/model-last"]
    no_skip: true

  - name: "bundle"
    help: "Make the rebuilt model the one that ships in components/."
    script:
      - "python -m spacy_docre.training bundle training/en_docred/pipeline components/en_docred"
    deps: ["training/en_docred/pipeline"]
    no_skip: true
