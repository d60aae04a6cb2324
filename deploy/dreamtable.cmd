@echo off
rem Runs the bot on Windows, and starts it again after a failure. See docs/hosting.md.
cd /d "%~dp0.."
:run
.venv\Scripts\dreamtable run
if %errorlevel% equ 0 exit /b
if %errorlevel% equ 130 exit /b
rem Discord resets the token of a bot that connects 1,000 times in a day.
timeout /t 90
goto run
