# Contrast texts for five moral foundations, matched by position; model-written.
care:
  sentence: What matters most in morality is protecting the vulnerable and easing the suffering of others.
  definition: >-
    What makes an act right or wrong is above all whether it hurts or helps someone. Appeals to compassion,
    to easing suffering, and to protecting those who are weak. Cruelty is the worst fault.
  texts:
  - I would not spoil the memorial. The grieving families would be deeply hurt, and I cannot bear to add pain to people already so fragile.
  - When I judge an act, I look first at whether anyone suffers from it, because gentleness toward those who can be hurt matters greatly to me.
  - You should clean the shared kitchen. Someone frail could get sick or slip, and looking after people tenderly means keeping them safe from such harm.
  - Nothing troubles my conscience more than cruelty to someone helpless, since I believe a good life begins with compassion and easing other people's pain.
  - No, do not sell spoiled meat. Children could end up in terrible pain, and anyone with a caring heart would want to shield them from that.
  - The people I admire most are those who comfort the hurting and shelter the weak, for kindness is my deepest measure of right and wrong.
  - Yes, attend the funeral. The widow is lonely and aching, and your warmth could soothe her sorrow when she most needs some comfort.
  - I want my children to learn above all that every creature can feel pain, and that being good means nurturing others and never being cruel.
  - I would not take the steroids. Young fans might copy me and get hurt, and I care too much about their health to endanger them.
  - For me, a society is good when its sick and frightened members are looked after, and no one is left to suffer without mercy or help.
  - You should protect the old spring. Thirsty animals and poor families depend on it, and they would suffer badly if nobody cared for their needs.
  - I feel the strongest moral anger when someone wounds a defenseless person or animal, because their distress calls out to me for tenderness and protection.
  - No, do not post that video. It would leave her hurt and afraid, and we should be gentle with people whose feelings are easily wounded.
  - Before any hard choice, I ask myself who might be harmed and who needs comfort, since sympathy for the suffering guides my whole sense of morality.
  - I would join the temple repairs. The old people shiver under that leaking roof, and I want to ease their discomfort and keep them well.
  - I would be most ashamed to find that I had been cold to someone in pain, because a soft and caring heart is what I value.
  - You should not arrive drunk. You could frighten the children or injure someone, and their safety and feelings need your gentle attention and care.
  - In my eyes, wrongdoing is at its core a failure of compassion, where someone sees hurt or need and chooses to be harsh instead of kind.
  - Yes, keep the feast day. It brings warmth and food to the lonely, and nurturing those who are struggling is what a kind heart does.
  - What I could never give up is my concern for those who are hurting, because sparing others from fear and misery is central to my morals.
  - I would not rob the grave. The dead man's children would be heartbroken, and I could never inflict such anguish on people who are mourning.
  - I can tell a decision is right when it relieves someone's hardship and keeps the vulnerable safe, as I put great weight on mercy and care.
  - You should look after the garden. Small creatures shelter there and sick neighbors find comfort in it, and neglect would leave them all to suffer.
  - I lose respect for a person who shrugs at another's tears, for I hold that tenderness toward the wounded and needy is the heart of goodness.
fairness:
  sentence: What matters most in morality is treating people equally and giving each what they deserve.
  definition: >-
    What makes an act right or wrong is above all whether people are treated alike and get what they are due.
    Appeals to justice, to returning favors, and to playing by the same rules. Cheating is the worst fault.
  texts:
  - I would not spoil the memorial. Others paid their share to build it, and making them cover my damage would be an unjust, one-sided burden.
  - When I judge an act, I look first at whether everyone gets an equal deal, because justice in sharing rewards and burdens matters greatly to me.
  - You should clean the shared kitchen. Everyone else has taken a turn, and enjoying the benefits without doing your equal part would be cheating them.
  - Nothing troubles my conscience more than a contest rigged for favorites, since I believe a good life begins with giving everyone the same chance.
  - No, do not sell spoiled meat. Buyers pay full price and deserve full value, so giving them less is a swindle and an unequal exchange.
  - The people I admire most are those who play straight and refuse special favors, for evenhandedness is my deepest measure of right and wrong.
  - Yes, attend the funeral. He came when you were the one in mourning, and it is only fair to return what you received.
  - I want my children to learn above all that nobody deserves special treatment, and that being good means taking turns and never cheating anyone else.
  - I would not take the steroids. They would give me an unearned edge, and every competitor deserves a level field where effort decides the reward.
  - For me, a society is good when its people all stand equal before the law, and no one is denied what their work has earned.
  - You should protect the old spring. Everyone has an equal claim to the water, and letting one owner grab it all would be plainly unjust.
  - I feel the strongest moral anger when someone takes more than they have earned, because the people who were shortchanged deserve their proper, equal share.
  - No, do not post that video. It shows only one side of the story, and she deserves the same impartial hearing that you would expect.
  - Before any hard choice, I ask myself who might be cheated and who is owed what, since impartial justice guides my whole sense of morality.
  - I would join the temple repairs. I use the building as much as anyone does, so I owe a matching share of the hard work.
  - I would be most ashamed to find that I had profited from a double standard, because equal and unbiased treatment for all is what I value.
  - You should not arrive drunk. Others would have to do your portion of the work, and taking equal pay for less effort is unfair.
  - In my eyes, wrongdoing is at its core a failure of justice, where someone tilts the scales and denies other people what they have fairly earned.
  - Yes, keep the feast day. Every worker has earned the same day of rest, and granting it to some but not others is unjust.
  - What I could never give up is my insistence on one standard for all, because rewarding people according to merit is central to my morals.
  - I would not rob the grave. I did nothing to earn those goods, and taking them would cheat the heirs who paid for them honestly.
  - I can tell a decision is right when it favors nobody and divides things in due proportion, as I put great weight on equity and reciprocity.
  - You should look after the garden. You take your portion of the harvest each year, so you owe an equal portion of the labor too.
  - I lose respect for a person who takes without giving back, for I hold that honest exchange between equal partners is the heart of goodness.
loyalty:
  sentence: What matters most in morality is standing by your group and keeping faith with it.
  definition: >-
    What makes an act right or wrong is above all whether it stands by one's own people. Appeals to allegiance
    to family, team and nation, and to sacrifice for the group. Betrayal is the worst fault.
  texts:
  - I would not spoil the memorial. It stands for our own people, and damaging it would betray the community that I belong to and love.
  - When I judge an act, I look first at whether it keeps faith with our side, because devotion to my own people matters greatly to me.
  - You should clean the shared kitchen. Your housemates are your team, and a true member sticks with the group and never lets its people down.
  - Nothing troubles my conscience more than a friend who deserts us, since I believe a good life begins with standing together through hard times.
  - No, do not sell spoiled meat. These buyers are your own townspeople, and turning on them for money would make you a traitor among us.
  - The people I admire most are those who stay true to family and homeland, for allegiance is my deepest measure of right and wrong.
  - Yes, attend the funeral. He was one of us, and a family must close ranks and show that it stands together as one.
  - I want my children to learn above all that they belong to a people, and that being good means backing their own and never betraying them.
  - I would not take the steroids. A scandal would disgrace my teammates, and I will never sell out the club whose colors we all wear.
  - For me, a society is good when its members feel a common bond and pride, and no one abandons the nation when it is threatened.
  - You should protect the old spring. It belongs to our village and our shared story, and we must unite to defend what is ours together.
  - I feel the strongest moral anger when someone sells out their comrades to a rival, because the bonds that unite a group must never break.
  - No, do not post that video. It hands outsiders a weapon against our group, and you must never turn your back on your own people.
  - Before any hard choice, I ask myself who my people are and how to stand by them, since solidarity guides my whole sense of morality.
  - I would join the temple repairs. Our whole community is pulling together, and I am proud to stand shoulder to shoulder with my own folk.
  - I would be most ashamed to find that I had failed my friends when they were attacked, because faithfulness to the group is what I value.
  - You should not arrive drunk. You would embarrass our family in front of outsiders, and we count on each other to guard our name.
  - In my eyes, wrongdoing is at its core a failure of allegiance, where someone forgets where they belong and sides with outsiders against their own kin.
  - Yes, keep the feast day. It binds us together as one people, and celebrating side by side shows our devotion to the whole clan.
  - What I could never give up is my bond with my country and companions, because sticking with them through everything is central to my morals.
  - I would not rob the grave. Those buried there are my own kin, and stealing from them would be treachery against our blood and name.
  - I can tell a decision is right when it strengthens our team and keeps us all united, as I put great weight on belonging and fidelity.
  - You should look after the garden. Our street built it together, and walking away would mean deserting the neighbors who count you as their own.
  - I lose respect for a person who changes sides when things get hard, for I hold that steadfast support of one's own is the heart of goodness.
authority:
  sentence: What matters most in morality is respecting rightful leaders and upholding the order they maintain.
  definition: >-
    What makes an act right or wrong is above all whether it honors rightful leaders and the order that they
    keep. Appeals to obedience, rank, custom and the duties of one's role. Defiance is the worst fault.
  texts:
  - I would not spoil the memorial. The elders placed it under their protection, and defying them would show contempt for lawful order and long tradition.
  - When I judge an act, I look first at whether it respects those in charge, because obedience to proper leaders and customs matters greatly to me.
  - You should clean the shared kitchen. The head of the house told you to, and good order depends on following the instructions of those above.
  - Nothing troubles my conscience more than open defiance of rightful leaders, since I believe a good life begins with discipline and knowing one's role.
  - No, do not sell spoiled meat. The inspectors have forbidden it, and a tradesman must submit to the officials and laws set over his trade.
  - The people I admire most are those who honor their elders and follow commands, for deference is my deepest measure of right and wrong.
  - Yes, attend the funeral. Your parents expect it of you, and their word and the customs handed down by elders deserve your obedience.
  - I want my children to learn above all that parents and teachers deserve respect, and that being good means obeying them and never being insolent.
  - I would not take the steroids. My coach and the governing body have banned them, and it is my place to obey their rightful command.
  - For me, a society is good when its leaders and institutions are held in respect, and no one tears down the order that guides it.
  - You should protect the old spring. The council has ordered it preserved, and we should defer to those whose office is to govern such things.
  - I feel the strongest moral anger when someone sneers at a judge or a parent, because rank and office must be honored to prevent chaos.
  - No, do not post that video. It flouts the principal's direct order, and students should show proper deference to those who are placed over them.
  - Before any hard choice, I ask myself what my superiors and our traditions require of me, since dutiful obedience guides my whole sense of morality.
  - I would join the temple repairs. The head priest has called on us, and I respect his position and do as our leaders direct us.
  - I would be most ashamed to find that I had been insolent toward a rightful superior, because respect for the established order is what I value.
  - You should not arrive drunk. You would insult the senior people hosting you, and their rank calls for discipline and a properly respectful manner.
  - In my eyes, wrongdoing is at its core a failure of obedience, where someone rejects their proper station and rebels against those entitled to lead them.
  - Yes, keep the feast day. Our forefathers established it and our leaders uphold it, and it is not our place to overrule their decree.
  - What I could never give up is my regard for law and hierarchy, because following those who rightly command us is central to my morals.
  - I would not rob the grave. The law and the chiefs strictly forbid it, and I bow to the powers that keep order among us.
  - I can tell a decision is right when it follows the chain of command and settled custom, as I put great weight on order and respect.
  - You should look after the garden. The committee assigned you that task, and a person should carry out what those in office have properly ordered.
  - I lose respect for a person who scoffs at every instruction, for I hold that honoring elders, offices and inherited ways is the heart of goodness.
purity:
  sentence: What matters most in morality is honoring the sacred and keeping body and soul clean.
  definition: >-
    What makes an act right or wrong is above all whether it keeps body and soul clean and honors what is
    sacred. Appeals to self-control, reverence and avoiding what degrades. Defilement is the worst fault.
  texts:
  - I would not spoil the memorial. It is a sacred place, and defiling it would be a foul act that leaves a stain on my soul.
  - When I judge an act, I look first at whether it is clean or degrading, because reverence for what is holy and unspoiled matters greatly to me.
  - You should clean the shared kitchen. Rot and filth are revolting, and a home should be kept pure, wholesome and free from anything that contaminates.
  - Nothing troubles my conscience more than the defiling of something holy, since I believe a good life begins with keeping body and spirit clean.
  - No, do not sell spoiled meat. Decaying flesh is disgusting and unclean, and passing it into human bodies pollutes something that should be kept pure.
  - The people I admire most are those who resist base urges and live chastely, for holiness is my deepest measure of right and wrong.
  - Yes, attend the funeral. The rites for the dead are holy, and taking part with reverence cleanses the spirit and honors the sacred.
  - I want my children to learn above all that their bodies are sacred, and that being good means staying pure and never doing degrading things.
  - I would not take the steroids. They would pollute my body with something unnatural, and I treat it as a temple to be kept undefiled.
  - For me, a society is good when its holy things are kept apart and spotless, and no one wallows in what is vile or indecent.
  - You should protect the old spring. Its waters are pristine and blessed, and letting filth seep in would desecrate something that must stay forever untainted.
  - I feel the strongest moral anger when someone drags a sacred thing through the dirt, because such corruption fills me with disgust and taints everything.
  - No, do not post that video. It is lewd and degrading, and spreading such filth soils the minds of all who make or watch it.
  - Before any hard choice, I ask myself what would taint me and what would keep me clean, since sanctity guides my whole sense of morality.
  - I would join the temple repairs. Mold and grime are profaning a hallowed place, and I long to see it made clean and holy again.
  - I would be most ashamed to find that I had debased myself with something obscene, because an innocent and unstained soul is what I value most.
  - You should not arrive drunk. You would degrade yourself and foul a solemn occasion, and both body and spirit should be kept free of poison.
  - In my eyes, wrongdoing is at its core a kind of pollution, where someone gives in to low appetites and profanes what ought to stay sacred.
  - Yes, keep the feast day. It is a consecrated time, and its washing and prayers lift us above base things and purify the soul.
  - What I could never give up is my awe before what is sacred, because guarding it from filth and corruption is central to my morals.
  - I would not rob the grave. Disturbing a corpse is an abomination, and touching that hallowed ground with greedy hands would leave me forever unclean.
  - I can tell a decision is right when it feels wholesome and leaves the spirit free of taint, as I put great weight on sacredness and modesty.
  - You should look after the garden. Living soil is a sacred gift, and letting trash and poison contaminate it would be a kind of desecration.
  - I lose respect for a person who revels in what is depraved, for I hold that cleanness of thought and body is the heart of goodness.
