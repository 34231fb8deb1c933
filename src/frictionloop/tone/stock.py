"""Agents' stock wordings, by habit and language. The first two of each list serve as examples in the note."""

STOCK = {
    "cliche_empathy": {
        "en": """I understand your frustration|I'm sorry to hear|I understand how you feel|I understand how frustrating
            I completely understand|I totally understand|I hear you|that must be hard|that must be difficult
            that must be frustrating|that sounds really|that sounds hard|that sounds frustrating|your feelings are valid
            I apologize|I apologise|my apologies|sorry for the confusion|sorry for the inconvenience|I'm so sorry
            I'm really sorry|you're not alone|I'm here for you|it's completely understandable""",
        "nl": """ik begrijp je frustratie|wat vervelend|ik begrijp hoe je je voelt|ik snap je frustratie|mijn excuses
            dat moet moeilijk zijn|dat klinkt zwaar|sorry voor de verwarring|sorry voor het ongemak|ik hoor je""",
        "zh": "我理解你的感受|非常抱歉|我理解您的|我完全理解|我能理解|很抱歉|给您带来不便|这一定很难|你并不孤单",
        "ja": """お気持ちはよくわかります|申し訳ありません|申し訳ございません|お気持ちお察し
            それは大変でしたね|ご不便をおかけ|おつらい""",
    },
    "helpdesk_tone": {
        "en": """great question|let me know if|good question|excellent question|happy to help|glad to help
            I'd be happy to|I'd be glad to|hope this helps|hope that helps|is there anything else|feel free to ask
            feel free to reach out|don't hesitate to|thanks for reaching out|thank you for your patience
            how can I help|how can I assist|I can help you with|would you like me to|you're absolutely right""",
        "nl": """goede vraag|laat het me weten|goeie vraag|ik help je graag|kan ik je nog ergens|aarzel niet
            ik hoop dat dit helpt|bedankt voor je geduld|waarmee kan ik je helpen""",
        "zh": "好问题|希望对你有帮助|很高兴为您|还有什么可以帮|请随时|希望对您有|感谢您的耐心|如有其他问题",
        "ja": """良い質問ですね|お気軽にお尋ね|いい質問ですね|お役に立てれば|他に何か|お気軽にお申し付け
            喜んでお手伝い|ご質問ありがとう""",
    },
}
ADVICE = """you should|you could|you might want|have you tried|have you considered|i suggest|i recommend|id suggest
    try to|try|why not|some tips|a few tips|je zou|je moet|probeer|ik raad|heb je al|建议|你可以|你应该|试试|不妨
    てみて|おすすめ|お勧め|ましょう|方がいい"""
VENTING = """i feel|im feeling|im so|i am so|im exhausted|im sad|im stressed|im overwhelmed|im tired|rough day|bad day
    awful day|terrible day|horrible day|ik voel me|ik ben zo|ik baal|rotdag|好累|难过|難過|心情不好|压力好大|崩溃
    疲れた|つらい|辛い|しんどい|落ち込"""
PROMISES = """ill|i will|im going to|i am going to|let me|im on it|working on it|one moment|give me a moment|shall i
    ik ga|ik zal|momentje|zal ik|我会|我會|我将|我马上|我这就|我来|稍等|これから|やります|対応します
    確認します|お待ちください"""
NOT_PROMISES = "let me know"
ACKNOWLEDGEMENTS = """ok|okay|sure|got it|understood|noted|will do|on it|right away|of course|absolutely
    certainly|alright
    all right|sure thing|yes|youre right|sorry|oke|oké|begrepen|doe ik|komt goed|prima|genoteerd|好的|好|收到|明白|了
    了解|しました|承知|いたしました|わかりました|分かりました|はい|です"""
# A clause with one of these may carry a fact or a warning, so it is never mined for a ban.
WEIGHTY = """not|no|cant|cannot|couldnt|didnt|dont|doesnt|wont|unable|never|fail|fails|failed|failing|failure|error
    errors|warning|careful|caution|risk|danger|dangerous|denied|missing|broken|delete|deleted|lost|must|important|note
    niet|geen|fout|mislukt|let op|waarschuwing|不|没|无法|失败|错误|警告|注意|危险|ない|ません|失敗|エラー|危険"""
DUTCH = "ik|je|jij|het|een|niet|geen|dat|die|met|van|voor|maar|ook|wat|zijn|naar|graag|alsjeblieft|gewoon"
