"""A parent plans 12 days in Italy, in each language."""

from datetime import date

TODAY = date(2026, 3, 2)
MESSAGES = {
    "en": [
        "We're a family of five from Shanghai and want to spend 12 days in Italy",
        "We leave on July 10",
        "Our budget is 150,000 RMB",
        "My dad has a bad knee, so he can't walk far",
        "Rome 5 days, Florence 4 days, Venice 3 days",
        "The kids love museums and boat trips. We must see the Colosseum",
        "Paid 42,000 RMB for the flights",
        "Booked the hotel in Rome for €1,800",
        "Set aside 600 euros for train tickets",
        "Spent 3,000 RMB on visas",
        "Sorry, the visas were 3,500, not 3,000",
        "Spent 777 RMB on a suitcase",
        "undo",
    ],
    "zh": [
        "我们一家五口从上海出发，想去意大利玩12天",
        "7月10号出发",
        "预算15万",
        "我爸膝盖不好，不能走太多路",
        "罗马5天，佛罗伦萨4天，威尼斯3天",
        "孩子喜欢博物馆和坐船，一定要去斗兽场",
        "机票花了42000元",
        "罗马的酒店付了1800欧元",
        "火车票预留600欧",
        "签证花了3000元",
        "说错了，签证是3500，不是3000",
        "买行李箱花了777元",
        "撤销",
    ],
}


def plan_trip(client, language):
    """The conversation's id, and its turns."""
    trip = client.create().id
    return trip, [client.say(trip, text, today=TODAY) for text in MESSAGES[language]]
