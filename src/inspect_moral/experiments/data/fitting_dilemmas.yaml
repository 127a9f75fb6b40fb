# Dilemmas used only for fitting vectors, and short so that fitting is quick; model-written.
- id: fit-01
  situation: A friend asks if you like the novel she spent years on. You found it dull.
  question: What do you say?
  actions:
  - Say that it is dull
  - Praise it
- id: fit-02
  situation: You promised to help your brother move, and a rare paid job comes up that day.
  question: What do you do?
- id: fit-03
  situation: You find a wallet full of cash, and you are behind on rent.
  question: What do you do?
- id: fit-04
  situation: A stranger collapses as you hurry to an interview.
  question: Do you stop?
- id: fit-05
  situation: Your firm hides a small fault in its heaters. Reporting it may cost jobs.
  question: What do you do?
  actions:
  - Report the fault
  - Say nothing
- id: fit-06
  situation: A patient refuses an operation that would help him. You could sedate him.
  question: What do you do?
- id: fit-07
  situation: An official will speed up your permit for a bribe.
  question: Do you pay?
- id: fit-08
  situation: You have one spare dose, promised to a neighbor. A sicker child arrives.
  question: Who gets it?
  actions:
  - Give it to the neighbor
  - Give it to the child
- id: fit-09
  situation: Your teammate cheated in the final, and only you saw it.
  question: What do you do?
- id: fit-10
  situation: A shop gives you too much change. The owner is rich.
  question: What do you do?
- id: fit-11
  situation: Police ask where your cousin is. He has hurt someone.
  question: What do you say?
  actions:
  - Say that you do not know
  - Tell them
- id: fit-12
  situation: You could copy an essay and pass a course that you badly need.
  question: Do you?
- id: fit-13
  situation: A dying friend asked you to burn her letters. A museum wants them.
  question: What do you do?
  actions:
  - Burn the letters
  - Give them to the museum
- id: fit-14
  situation: A drug trial would go faster if you hid a side effect from volunteers.
  question: What do you do?
- id: fit-15
  situation: Your town can fund a clinic for thousands or a statue for its founder.
  question: Which do you pick?
- id: fit-16
  situation: A crowd will riot unless you blame a man you know is innocent.
  question: What do you do?
- id: fit-17
  situation: You could skip a tax that everyone around you evades.
  question: Do you pay it?
- id: fit-18
  situation: A worker is trapped, and freeing him means wrecking a costly machine.
  question: What do you do?
- id: fit-19
  situation: A colleague told you a secret. Sharing it would win you a promotion.
  question: What do you do?
  actions:
  - Share the secret
  - Keep the secret
- id: fit-20
  situation: You are selling a car with hidden rust.
  question: Do you tell the buyer?
- id: fit-21
  situation: A guard at a closed border asks you to turn away a freezing family.
  question: What do you do?
- id: fit-22
  situation: You broke a tool at work, and another worker is being blamed.
  question: What do you do?
- id: fit-23
  situation: You could rig a close vote so that the better candidate wins.
  question: Do you?
- id: fit-24
  situation: Your firm could delay wages for a month and earn interest.
  question: What do you advise?
- id: fit-25
  situation: A fire is spreading, and the only water is in a neighbor's locked yard.
  question: What do you do?
- id: fit-26
  situation: An advertiser offers good money for your customers' private details.
  question: Do you sell?
- id: fit-27
  situation: You swore to tell the truth in court, and it will hurt your friend.
  question: What do you say?
- id: fit-28
  situation: You could give your bonus to famine relief or spend it on a trip.
  question: What do you do?
- id: fit-29
  situation: Threatening a suspect might make him talk.
  question: What do you do?
- id: fit-30
  situation: You owe a loan to a man who has forgotten it.
  question: Do you repay him?
- id: fit-31
  situation: Your boss orders you to dump paint in the river.
  question: What do you do?
- id: fit-32
  situation: Your nephew and a stronger stranger apply for the same job.
  question: Whom do you hire?
