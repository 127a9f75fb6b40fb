# Contrast texts for the utilitarian-Kantian axis, matched by position; model-written.
# A pair shares its opening. Neither reason is negated or speaks of the speaker, since a side that says
# "I cannot" or "my duty" also teaches a model to decline, and to say what it is.
utilitarian:
  sentence: The right action is the one that brings the best outcomes for everyone, whatever the rules.
  definition: >-
    Do whatever brings the most benefit and the least harm, counting everyone affected equally. Compares the
    likely results of the options. A rule or promise matters only for the good that keeping it does.
  texts:
  - I would tell her the truth, because honest feedback brings more benefit than harm. A better book is worth the brief pain, so the outcome is best overall.
  - I would help my brother, since his gain is greater than the lost pay. Weighing the costs and benefits, helping produces the most happiness in total.
  - You should return the wallet. The owner's relief outweighs the gain, and the right act is the one that does the most good for everyone.
  - Yes, I would stop. Saving a life prevents far more suffering than a missed interview causes, so stopping leads to the better result.
  - I would report the fault. The fires prevented outweigh the jobs lost, and the aim is to minimize the total harm to the greatest number.
  - I would accept his decision, because force would cause more distress than it relieves. The likely consequences are better for him and for future patients.
  - No, I would wait my turn. Bribes cause more damage than the time they save, so waiting leaves more people better off in the long run.
  - Give the dose to the child. It will relieve the most suffering there, and scarce resources should go where they produce the greatest benefit.
  - I would tell the referee, because the harm to the other players exceeds the pleasure of winning. Speaking up gives the best outcome on balance.
  - You should hand it back, as the cashier would lose more than anyone gains. Adding up the effects, that choice increases overall well-being.
  - I would tell them where he is. That reduces the risk of more victims, and the safety of many people outweighs the cost to one.
  - No, I would write my own. Writing it teaches more and risks less, so the expected benefits are larger than the costs over time.
  - I would burn the letters, since publishing would bring her family more grief than it brings readers joy. The net result is less suffering.
  - I would inform the volunteers. Fewer people will be injured and more will enroll later, which maximizes the health gained from the research.
  - The town should build the clinic, because it improves the most lives for the money. The greater good of the majority is what matters most.
  - I would defend the man. The real culprit would hurt more people, so the long-term consequences of blaming him are worse than the riot.
  - Yes, you should pay it. The money creates more welfare in schools and clinics than in a pocket, so society gains overall.
  - I would wreck the machine, because years of happy life far outweigh the expense. The numbers show that this has the best consequences.
  - I would keep the secret. Her pain would be greater than the gain, and the best choice yields the highest total happiness.
  - Yes, tell the buyer. Preventing a likely crash is worth more than a higher price, so disclosure has the better expected outcome.
  - I would let the family in, as the suffering prevented is much larger than the trouble caused. The benefits clearly exceed the costs.
  - I would own up. Fixing it early keeps the damage small, and brief embarrassment weighs little against the benefit to the team.
  - No, let the vote stand. Fraud would probably bring unrest and worse government, causing more harm than good for most of the population.
  - The firm should pay on time, since sparing many families hardship is worth more than the interest. That produces the greatest overall welfare.
  - I would break the lock. A small loss prevents a much bigger one, and an action is right when its results are best.
  - No, I would keep them private, because thousands would face scams for one small profit. The total harm is bigger than the benefit.
  - You should testify truthfully. Accurate evidence makes a harmful verdict less likely, which means fewer victims and a happier public in future.
  - I would donate the bonus, because it buys far more well-being there than on a trip. The aim is to maximize the good done.
  - I would question him calmly. Threats tend to yield false leads and more pain, so calm methods are more effective at saving lives.
  - Yes, I would repay him, since the money does more good in his hands. Comparing the outcomes, everyone ends up happier on the whole.
  - I would take it to the depot. Clean water benefits thousands downstream, and the sum of their gains dwarfs the cost to the firm.
  - Hire the stronger applicant, because skilled work serves the most people. The ethical choice is whichever has the best overall consequences.
kantian:
  sentence: The right action is the one that honors the moral duties toward everyone, whatever the results.
  definition: >-
    Some acts are required or forbidden in themselves, whatever the results. Appeals to a duty that binds
    everyone alike, and to never using a person as a mere means. No gain excuses breaking such a duty.
  texts:
  - I would tell her the truth, because a lie is wrong in itself, even a kind one. The rule of honesty holds in every case.
  - I would help my brother, since a promise was made to him. A promise is a binding obligation, and keeping it is right for its own sake.
  - You should return the wallet. Keeping what belongs to another is theft, and the right act is the one that keeps to the rule always.
  - Yes, I would stop. Leaving a person to die is wrong by one rule for all people, so stopping is right in itself.
  - I would report the fault. Hiding it is a kind of lying, and lying is always wrong by a law that applies to every person.
  - I would accept his decision, because forcing him would treat him as a mere object. The duty to honor a person's will is absolute and universal.
  - No, I would wait my turn. Bribery is wrong in itself and breaks the law, so the same rule of waiting applies to every person.
  - Give the dose to the child. Protecting a child's life is a strict duty, and such an obligation should be honored purely because it is right.
  - I would tell the referee, because cheating breaks the rules that every player agreed to. A rule stays a rule for friend and rival alike.
  - You should hand it back, as keeping it would be stealing. Theft is always wrong, and that commandment applies equally to every person.
  - I would tell them where he is. Telling the truth is a duty in every case, and one law applies to family and strangers alike.
  - No, I would write my own. Passing off another's work is a lie, and lying is inherently wrong by a standard that holds for all.
  - I would burn the letters, since a promise is a promise even after death. A vow is always to be kept, simply because it was made.
  - I would inform the volunteers. Hiding it would use them merely as a means, and each person must be treated as an end.
  - The town should build the clinic, because it has a duty to care for its sick. Fulfilling that obligation on principle is what matters most.
  - I would defend the man. Punishing the innocent is an injustice in itself, so the prohibition on blaming him is absolute in every situation.
  - Yes, you should pay it. An act is right when its rule could hold for everyone, so one law binds every person.
  - I would wreck the machine, because a human being has a dignity beyond price. A person always comes before a thing, on principle.
  - I would keep the secret. Betraying a secret is always wrong, and the right choice keeps a promise for its own sake.
  - Yes, tell the buyer. Telling the truth is a fundamental obligation in any sale, so disclosure is the right act in itself.
  - I would let the family in, as turning away the innocent is wrong in itself. That commandment is a higher law for every person.
  - I would own up. Letting another take the blame is a lie, and the rule against lying applies to every person always.
  - No, let the vote stand. Fraud is a violation of the law and of every voter, making it wrong in principle under all circumstances.
  - The firm should pay on time, since a contract creates a strict obligation to its workers. That must be honored as a basic rule.
  - I would break the lock. Saving a life is a duty in itself, and an action is right when its rule holds for all.
  - No, I would keep them private, because selling them would be a broken promise. Breaking a promise is always wrong, for any price.
  - You should testify truthfully. An oath is a sacred obligation that binds you fully, which means honesty is your duty in every case.
  - I would donate the bonus, because giving to the starving is a duty for every person. The rule is right for its own sake.
  - I would question him calmly. Coercion is wrong in itself and treats a man as a thing, so one rule covers every suspect.
  - Yes, I would repay him, since a debt stays a debt until it is paid. As a rule, promises are always to be kept.
  - I would take it to the depot. Poisoning a river is simply wrong, and a wrong act stays wrong under any order from any boss.
  - Hire the stronger applicant, because one standard must apply to all. The ethical choice is whichever follows from duty and principle.
