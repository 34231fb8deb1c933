"""A chat with one person, on a clock that the test moves."""

from frictionloop.tone import engine
from frictionloop.tone.configuration import compiled
from frictionloop.tone.note import note
from frictionloop.tone.profile import Profile
from frictionloop.tone.settings import Settings

HOUR = 3600
LIST = "Here are the options:\n- trains\n- buses\n- ferries"
IRRITATED = "No!! I already told you, that is wrong. How many times do I have to say it?"
CALM = [
    "Could you look up the train times to Utrecht for tomorrow morning and tell me which one is quickest?",
    "Please add the dentist appointment to my calendar for next Thursday at half past two in the afternoon.",
    "I would like a recipe for dinner tonight that uses the leeks and the potatoes that we have in the house.",
    "Draft a friendly message to the landlord about the radiator in the bedroom, and let me read it first.",
    "Find out when the library closes on Saturday, as I have three books that are due back this weekend.",
    "Remind me on Friday evening to put the bins out and to water the plants on the balcony before we leave.",
]


class Chat:
    def __init__(self, **settings):
        self.profile, self.now = Profile(), 1_800_000_000.0
        self.settings = Settings(compiled(), settings)

    def say(self, text, after=60, **options):
        """Returns the turn's level."""
        self.now += after
        engine.hear(self.profile, text, self.settings, self.now, **options)
        return self.profile.level

    def reply(self, text="The next one leaves at ten.", acted=False):
        self.now += 5
        engine.see_reply(self.profile, text, self.settings, self.now, acted=acted)

    def chat(self, turns, after=60):
        levels = []
        for text in turns:
            levels.append(self.say(text, after))
            self.reply()
        return levels

    def wait(self, hours):
        self.now += hours * HOUR

    @property
    def active(self):
        return self.profile.active(self.now)

    @property
    def banned(self):
        return self.profile.banned(self.now)

    @property
    def note(self):
        return note(self.profile, self.settings, self.now)

    def signature(self, habit):
        return self.profile.signature(habit, self.now)
