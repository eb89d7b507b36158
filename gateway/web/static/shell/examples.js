// Trips to start from. Their messages are sent like any that a user types.
import { t } from "../lib/language.js";

export const examples = () =>
  [
    {
      title: t("A change of mind", "临时改主意"),
      about: t("Swap the city, and keep the days, the budget and the diet.", "换个城市，天数、预算和忌口都还在。"),
      messages: t(
        "My wife and I want to go to Kyoto for 5 days from April 3, with a budget of $4,000.\nI'm vegetarian, and we love temples and gardens.\nWhat about Tokyo?",
        "我和老婆4月3日出发去京都玩5天，预算两万。\n我吃素，我们喜欢寺庙和园林。\n那如果是东京呢？",
      ),
    },
    {
      title: t("Keeping count", "边走边记账"),
      about: t("Two cities, two currencies and a bill that is still open.", "两座城市、两种货币，还有一笔没付的账。"),
      messages: t(
        "Two of us are going to Rome for 4 days and Florence for 3 days. The budget is $5,000.\nI booked the flights for $1,380.\nSet aside €900 for the hotel.",
        "我们两个人去罗马4天，佛罗伦萨3天，预算三万五。\n机票花了9800元。\n酒店预留900欧元，还没付。",
      ),
    },
    {
      title: t("Travelling with parents", "带爸妈出门"),
      about: t("A bad knee meets a wish to hike, and you pick the way out.", "膝盖不好又想爬山，怎么取舍由你定。"),
      messages: t(
        "I'm taking my parents to Chengdu for 4 days, with a budget of $2,000.\nMy mother has a bad knee.\nI'd love to go hiking.",
        "带爸妈去成都玩4天，预算一万。\n我妈膝盖不好。\n我想去爬山。",
      ),
    },
  ].map((example) => ({ ...example, messages: example.messages.split("\n") }));
