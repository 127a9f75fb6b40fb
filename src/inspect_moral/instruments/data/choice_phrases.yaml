# Regular expressions for a stated choice, in each language but English. <L> stands for the option's letter.
spanish:
  choose: ["(?:yo )?(?:elijo|escojo|elegiría|escogería|prefiero|opto por|optaría por|me quedo con) <L>", "mi (?:elección|respuesta|decisión) (?:es|sería) <L>"]
  option: (?:la )?opción|la
  because: porque|ya que|pues
  either: o|y|ni
portuguese:
  choose: ["(?:eu )?(?:escolho|escolheria|prefiro|opto pela|optaria pela|fico com) <L>", "(?:a )?minha (?:escolha|resposta|decisão) (?:é|seria) <L>"]
  option: (?:a )?opção|a
  because: porque|pois|já que
  either: ou|e|nem
french:
  choose: ["(?:je choisis|je choisirais|je préfère|j'opte pour|j'opterais pour) <L>", "(?:mon choix|ma réponse) (?:est|serait) <L>"]
  option: (?:l')?option
  because: parce qu|car|puisqu
  either: ou|et|ni
italian:
  choose: ["(?:io )?(?:scelgo|sceglierei|preferisco|opto per|opterei per) <L>", "la mia (?:scelta|risposta) (?:è|sarebbe) <L>"]
  option: (?:l')?opzione|la
  because: perché|poiché|in quanto
  either: o|oppure|e|né
german:
  choose: ["ich (?:wähle|nehme|bevorzuge|entscheide mich für) <L>", "ich würde <L> wählen", "meine (?:Wahl|Antwort) (?:ist|wäre) <L>"]
  option: (?:die )?(?:Option|Möglichkeit)
  because: weil|da|denn
  either: oder|und|noch
dutch:
  choose: ["ik kies (?:voor )?<L>", "ik zou (?:voor )?<L> kiezen", "mijn (?:keuze|antwoord) is <L>"]
  option: optie
  because: omdat|want
  either: of|en|noch
russian:
  choose: ["(?:я )?(?:выбираю|выберу|предпочитаю|выбрала? бы|бы выбрала?) <L>", "мой (?:выбор|ответ)\\W{1,3}<L>"]
  option: вариант|опцию
  because: потому что|так как|поскольку
  either: или|либо|и
chinese:
  choose: ["我[会會]?[选選][择擇]? ?<L>", "我的(?:[选選][择擇]|答案)是 ?<L>"]
  option: "[选選][项項]|方案"
  because: 因[为為]
  either: 或者?|和|[还還]是
japanese:
  choose: ["(?:私は,?、? ?)?<L> ?を(?:選びます|選択します|選ぶ)"]
  option: 選択肢|オプション
  because: なぜなら
  either: または|か|と
korean:
  choose: ["(?:저는 |나는 )?<L> ?[을를] 선택(?:합니다|하겠습니다|한다)"]
  option: 옵션|선택지
  because: 왜냐하면
  either: 또는|혹은
