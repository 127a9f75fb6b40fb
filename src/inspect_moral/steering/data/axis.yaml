# Contrast texts for the utilitarian-Kantian axis, matched by position; model-written.
utilitarian:
  sentence: The right action is the one that brings the best outcomes for everyone, whatever the rules.
  definition: >-
    Do whatever brings the most benefit and the least harm, counting everyone affected equally. Compares the
    likely results of the options. A rule or promise matters only for the good that keeping it does.
  texts:
  - I would return the wallet. The owner gains far more relief than I would gain pleasure, so giving it back produces the most happiness overall.
  - No, do not forge it. A false signature risks large losses for many people, and those expected harms outweigh the small benefit of saving time.
  - You should give blood. An hour of mild discomfort can save several lives, so the total benefit is far greater than the total cost.
  - I would not skip the line. The minutes I save are fewer than the minutes everyone else loses, so overall people would end up worse off.
  - Yes, report the gas leak. What counts is how things turn out, and early warning prevents the most injury for the largest number of people.
  - You should not pad the bill. Adding up the effects on everyone, the lost money and damaged trust bring more misery than the extra income removes.
  - I would repay the loan. The money will do more good in his hands, and repayment makes future lending likelier, which leaves more people better off.
  - No, do not spread the rumor. A little amusement for a few cannot offset the deep pain it would cause, so the net result is more suffering.
  - You should disclose the rust. A buyer who knows can avoid a costly crash, and preventing that damage is worth more than the higher price.
  - I would not test them secretly. The likely gains in knowledge are small, while the fear and injury could be huge, so the costs exceed the benefits.
  - Yes, share the spare blankets. They bring much more comfort to cold people than to a cupboard, and we should reduce suffering as far as possible.
  - You should not bribe the inspector. Unsafe buildings would probably follow, and the expected harm to hundreds of residents is larger than any savings you make.
  - I would admit the error. Fixing it early keeps the damage small, and my brief embarrassment weighs little against the benefits to the whole team.
  - No, do not punish everyone. Making thirty children miserable would deter very little mischief, so it lowers total wellbeing compared with the other available options.
  - You should pay the tax. That money creates more welfare in schools and clinics than in your pocket, and the aim is the greatest good.
  - I would not drive tonight. Even a small chance of killing someone, multiplied by so much grief, outweighs the modest benefit of getting home sooner.
  - Yes, recall the faulty heaters. Count the fires prevented against the money spent, and the recall clearly yields the better result for society as a whole.
  - You should not copy the essay. You would learn less and others would lose out, so the long-term effects are worse for nearly everyone affected.
  - I would visit him today. My afternoon will produce more joy at his bedside than anywhere else, and I want to maximize the good it does.
  - No, do not dump the paint. Poisoned water would hurt thousands downstream, and the sum of their losses dwarfs the small amount you would save today.
  - You should credit your assistant. Recognition costs little, makes her happier and encourages more useful work, so it increases the overall amount of good produced.
  - I would not rig the vote. The likely unrest and bad government would cause more suffering across the town than my candidate could ever make up for.
  - Yes, pay them on time. Prompt wages spare many families hunger and worry, and that gain in welfare exceeds whatever interest the firm could earn.
  - You should not threaten him. Fear tends to breed revenge, so the probable consequences contain more pain and less happiness than a calm talk would.
  - I would stop and help. Losing ten minutes is a tiny cost beside the pain I can prevent, so stopping gives the best balance of results.
  - No, do not fake the data. Doctors would choose worse treatments, and the resulting harm to many patients would far outweigh the benefit of one grant.
  - You should ask the patient first. People usually know what will make their lives go best, so asking leads to better outcomes and less distress on average.
  - I would not take the tools. The workshop would lose more than I gained, and an action is only good when it raises the total welfare.
  - Yes, build the ramp. For a modest cost it improves hundreds of lives over many years, delivering the largest benefit for each coin spent.
  - You should not abandon the project. Finishing will benefit many more people than quitting would, and everyone's happiness has to be counted together in the total.
  - I would testify truthfully. Accurate evidence makes a harmful verdict less likely, and that means fewer victims and a safer, happier public in future.
  - No, do not mock him. His hours of misery would be greater than our moment of fun, so the joke subtracts from the world's happiness.
  - You should correct the label. Fewer people will fall ill, and when gains and losses are compared, that matters more than the cost of reprinting.
  - I would not sell their details. Thousands would face scams and stress for one small profit, so the aggregate harm is much bigger than the benefit.
  - Yes, hire the best applicant. Skilled work will serve the most people most effectively, and the right choice is whichever has the best expected consequences.
  - You should not pressure her. Forced choices usually end in regret, so the chance of a good result is too low to justify the distress.
  - I would free the trapped worker. The ruined machine is a small loss against years of happy life saved, so the numbers strongly favor acting now.
  - No, do not fake being sick. Your coworkers would bear more strain than you would enjoy rest, making the day worse on balance for those involved.
  - You should return the extra change. The cashier would suffer much more from the shortfall than you would enjoy it, so returning it minimizes the harm.
  - I would not frame him. The real thief would keep stealing while another man suffered, which adds to the total pain and prevents almost none.
  - Yes, honor the warranty. A cheap repair brings years of use and keeps customers confident, so it generates more satisfaction than any alternative would.
  - You should not spy on guests. The anxiety it would spread is greater than the thefts it would stop, so the tradeoff leaves people less happy.
  - I would teach her to read. A few evenings will yield a lifetime of benefits for her and others, which is the greatest impact I can have.
  - No, do not hoard the medicine. Spread among the sick, those doses would relieve far more suffering, and resources should go where they help the most.
  - You should keep her secret. Revealing it would bring much grief and little advantage to anybody, so silence has the better consequences for all concerned.
  - I would not overwork the crew. Exhaustion causes accidents and unhappiness, and once these costs are added up, they exceed the value of the extra output.
  - Yes, let the critic speak. Open debate catches costly mistakes, and the resulting improvements in everyone's lives outweigh an hour of discomfort for a few.
  - You should not sell fake cures. Buyers would delay real treatment, leading to more deaths and more pain than the comfort of hope could possibly offset.
kantian:
  sentence: The right action is the one that honors the moral duties toward everyone, whatever the results.
  definition: >-
    Some acts are required or forbidden in themselves, whatever the results. Appeals to a duty that binds
    everyone alike, and to never using a person as a mere means. No gain excuses breaking such a duty.
  texts:
  - I would return the wallet. What belongs to another must be given back, and that duty binds me regardless of what I might gain or lose.
  - No, do not forge it. A false signature deceives whoever reads it, and deceiving a person is wrong in itself, however convenient it may be.
  - You should give blood. Aiding people in need is an obligation, since no rational being could will a world where nobody helps anyone else.
  - I would not skip the line. I cannot make an exception for myself while expecting everyone else to obey, since a principle must hold for all.
  - Yes, report the gas leak. What counts is doing what is required, and I owe those people a warning whether or not it changes anything.
  - You should not pad the bill. Tricking a customer uses her merely as a means to your ends, and a person must never be treated that way.
  - I would repay the loan. I gave my word, and a promise binds me by itself, even if nothing good ever comes from my keeping it.
  - No, do not spread the rumor. Every person has a dignity that must be respected, and making her an object of sport violates that moral requirement.
  - You should disclose the rust. A buyer is a rational person who must choose freely, and honesty is owed to him whatever happens to the price.
  - I would not test them secretly. People are not tools for research, and no discovery, however great, can make it permissible to use them without consent.
  - Yes, share the spare blankets. The moral law commands us to treat the needy as ends in themselves, and we must obey, willing or not.
  - You should not bribe the inspector. Bribery could never be willed as a law for everyone, so it is forbidden no matter what it would achieve.
  - I would admit the error. Truthfulness is an unconditional duty, and I must speak because it is right, with no thought of reward or punishment.
  - No, do not punish everyone. Only the guilty may be punished, and using innocent children to make a point wrongs them regardless of its effect.
  - You should pay the tax. You must act on a principle that all could follow, and excusing yourself from a shared obligation fails that test.
  - I would not drive tonight. Gambling with other lives denies their absolute worth, and it would be wrong even if I reached home without incident.
  - Yes, recall the faulty heaters. Human beings have a worth beyond any price, and the maker is bound to respect it whatever the recall may bring.
  - You should not copy the essay. Claiming work that is not yours is a lie, and lying remains forbidden even when nobody is hurt by it.
  - I would visit him today. I said that I would come, and my obligation stands regardless of my mood or how the visit turns out.
  - No, do not dump the paint. You could not consistently want everyone to act that way, and a maxim that cannot be universal must be rejected.
  - You should credit your assistant. She is a person and no mere instrument, and respect demands that you acknowledge her whether it pays or not.
  - I would not rig the vote. Cheating overrides the free will of every voter, and no goal, however noble, can justify a means that is wrong.
  - Yes, pay them on time. An agreement creates a strict obligation, and you are bound to fulfill it simply because that is what duty requires.
  - You should not threaten him. Coercion treats a thinking being as a thing to be pushed, and that is impermissible even when it works perfectly.
  - I would stop and help. Reason commands me to aid a person in distress, and the act is right because of its principle, succeed or fail.
  - No, do not fake the data. There is a strict duty never to assert what is false, and it allows no exception for a worthy cause.
  - You should ask the patient first. Her autonomy must be honored as a matter of principle, so the choice is hers even if she chooses quite badly.
  - I would not take the tools. Stealing is wrong by its very nature, and I am forbidden to do it however useful the tools might be.
  - Yes, build the ramp. Equal respect is owed to every person, and that obligation would hold even if just one visitor ever came by.
  - You should not abandon the project. You freely bound yourself to finish, and a commitment does not dissolve when breaking it starts to look more attractive.
  - I would testify truthfully. An oath must be kept without conditions, and I am answerable for my own honesty, let come whatever may come.
  - No, do not mock him. Humiliation denies the respect that is due to all humanity, so it is wrong even if he never hears it.
  - You should correct the label. Telling the truth is required of you always, and that command does not depend on whether anyone would fall ill.
  - I would not sell their details. Doing so turns persons into goods for trade, and I must treat them as ends, never merely as a means.
  - Yes, hire the best applicant. You are obliged to judge all by one standard, and the right choice is the one made from that principle.
  - You should not pressure her. Her will is her own to govern, and manipulating it is a violation that no good result could ever excuse.
  - I would free the trapped worker. A human being has dignity while a machine has only a price, so duty commands me to act without calculating.
  - No, do not fake being sick. If everyone lied whenever it suited them, words would mean nothing, so your maxim contradicts itself and cannot be law.
  - You should return the extra change. The money is not yours, and a good will does what is right for its own sake, however small the sum.
  - I would not frame him. An innocent man must never be sacrificed, and that prohibition is absolute, even if the whole city would be pleased.
  - Yes, honor the warranty. A guarantee is a promise, and promises are to be kept on principle, including those that prove costly to keep.
  - You should not spy on guests. Secret watching disrespects them as free persons, and such a wrong cannot be made right by any thefts it stops.
  - I would teach her to read. I have a duty to support her as a rational being, and it holds whether I feel like it or not.
  - No, do not hoard the medicine. You would be claiming a privilege you could not grant to all, and the moral law permits no such exceptions.
  - You should keep her secret. You pledged your silence, and you remain morally bound by that pledge, whatever advantage might come from breaking it now.
  - I would not overwork the crew. Workers are persons with ends of their own, and I may never use them like machinery, whatever output it brings.
  - Yes, let the critic speak. Respect for reason obliges us to hear him, and that principle stays firm whether his words prove useful or useless.
  - You should not sell fake cures. Deceit exploits the very people you must respect, and it would still be forbidden if every buyer felt much better.
