"""Closed classes of words that datelines, bylines, teasers and footers are made of, as they are written.

They are features of the body model, which keeps its own copy: a change here takes effect with `train body`.
"""

# A sentence with one of these is examined wherever in the text it stands.
CUE_CLASSES = {
    "agency": """
        رويترز رويتر وكالات الوكالات الأناضول واس وام كونا بترا سانا وفا قنا سونا واع ننا نينا وات واج إرنا إفي
        شينخوا سبوتنيك نوفوستي إنترفاكس بلومبرغ بلومبيرغ أسوشيتد أسوشييتد برس متابعات afp reuters ap dpa epa cnn
    """,
    "writing": "بقلم حاوره حاورها حاورته كتبه أعده ريبورتاج",
    "picture": "تصوير عدسة أرشيفية أرشيف تعبيرية غيتي جيتي getty images shutterstock istock الصورة",
    "reading": """
        اقرأ إقرأ إقرا اقرأوا اقرأو طالع طالعوا شاهد نرشح اخترنا شاهدوا يهمك يعجبك تهمك تعجبك يفوتك
        للمزيد للاطلاع
    """,
    "related": "صلة متعلقة وسوم الوسوم سمات المفتاحية الدلالية دلالية الدليلية tags",
    "following": """
        تابعونا تابعوا تابعنا لمتابعة اشترك اشتركوا للاشتراك اضغط اضغطوا انقر شاركنا شاركونا راسلونا للتواصل انضموا
        يمكنكم لمراسلة الرابط نشرتنا قناتنا صفحتنا تطبيقنا حسابنا موقعنا
    """,
    "source": "المصدر",
    "rights": "محفوظة copyright reserved نقلا",
    "address": "www com net org http https gmail hotmail yahoo",
}
OTHER_CLASSES = {
    "outlet": "صحيفة جريدة مجلة قناة موقع وكالة شبكة بوابة إذاعة راديو نيوز نت أونلاين لاين أنباء ديجيتال",
    "role": "مراسل مراسلة مراسلون مندوب محرر محررة كاتب كاتبة صحفي صحافي صحفية باحث باحثة محلل مكتب خاص تحرير",
    "platform": "تويتر فيسبوك إنستغرام انستجرام انستقرام تيليغرام تلغرام تليجرام واتساب يوتيوب سناب تيك غوغل جوجل إكس",
    "also": "أيضا كذلك المزيد",
    "making": "كتب كتبت إعداد ترجمة تقرير تحقيق حوار متابعة تغطية استطلاع",
    "date": """
        السبت الأحد الاثنين الثلاثاء الأربعاء الخميس الجمعة يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر
        نوفمبر ديسمبر كانون شباط آذار نيسان أيار حزيران تموز آب أيلول تشرين محرم ربيع جمادى رجب شعبان شوال
    """,
}
# Their words are those of the sections with these names in the written examples.
NAME_CLASSES = ("city", "given name")
